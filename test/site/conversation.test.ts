import { expect, test } from 'vitest';
import { toThreads } from '../../main/articles/comment-threads';
import { readComments } from '../../main/articles/comments';
import { moderateComments } from '../../main/articles/engagement/moderation';
import { readEngagement } from '../../main/articles/engagement/read-engagement';
import { replyAsStaff } from '../../main/articles/engagement/reply-as-staff';
import { saveSiteSettings } from '../../main/site-settings';
import { putArticle } from '../support/articles';
import { serveBlog, soon } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const PATH = '/posts/a';
const stored = (id, more = {}) => ({
  id,
  author: 'Reader',
  email: '',
  date: 1,
  text: id,
  approved: true,
  ...more,
});
const typed = (more = {}) => ({ action: 'comment', author: 'Other', text: 'Typed', ...more });
const putWith = (...comments) => putArticle(fixture.database, { id: 'a', title: 'A' }, { comments });
const comments = () => readComments(fixture.database, 'a');

test('nests replies one level, and shows each comment once whatever its parent says', () => {
  const parents = {
    early: 'reply',
    first: undefined,
    reply: 'first',
    orphan: 'gone',
    self: 'self',
    x: 'y',
    y: 'x',
  };
  const threads = toThreads(Object.entries(parents).map(([id, parent]) => stored(id, { parent })));
  expect(threads.map(({ first, replies }) => [first, ...replies].map(({ id }) => id).join(' '))).toEqual([
    'first early reply',
    'orphan',
    'self',
    'y x',
  ]);
});

test('a staff reply approves its comment, shows under it as staff, and is added once however often it is sent', async () => {
  await putWith(stored('question', { approved: false }), stored('later', { date: 2 }));
  await saveSiteSettings(fixture.database, { title: 'Notes' });
  const words = ['comments', 'reply', 'a', 'question', '<b>Yes</b>'];
  const { id } = await rubricJson(words, fixture);
  await replyAsStaff(fixture.database, { to: { articleId: 'a', id: 'question' }, text: '<b>Yes</b>' });
  expect((await comments()).at(-1)).toMatchObject({ id, author: 'Notes', parent: 'question', staff: true });
  expect(await readEngagement(fixture.database, 'a')).toMatchObject({ comments: 3, waiting: 0 });
  const page = await (await serveBlog(fixture.database)).text(PATH);
  expect(page).toMatch(/>question<.*class="replies".*class="staff-badge".*&lt;b&gt;Yes.*>later</s);
  expect(await rubric(words.with(3, 'missing'), fixture)).toMatchObject({
    stderr: expect.stringContaining('There is no comment missing'),
  });
});

test('a reader answers a public comment, and cannot pass for staff or learn of one that waits', async () => {
  await putWith(stored('shown'), stored('secret', { approved: false }));
  const { post } = await serveBlog(fixture.database);
  expect(await (await post(PATH, { action: 'reply', parent: 'shown' })).text()).toContain(
    'name="parent" value="shown"',
  );
  expect((await post(PATH, typed({ parent: 'shown', staff: 'true', approved: 'true' }))).status).toBe(303);
  const added = (await comments()).at(-1);
  expect([added?.parent, added?.staff, added?.approved]).toEqual(['shown', undefined, false]);

  const refusal = async (parent) => (await post(PATH, typed({ parent }))).text();
  expect(await refusal('secret')).toMatch(/no longer here.*>Typed</s);
  expect(await refusal('secret')).toBe(await refusal('missing'));
  expect(await comments()).toHaveLength(3);
});

test.each([
  ['ja', /返信先のコメント/, /10分後/, /コメントは受け付けていません。/],
  ['zh-TW', /你要回覆的留言/, /十分鐘後/, /留言已關閉/],
])('a refused comment is explained in the language %s', async (language, gone, later, closed) => {
  await saveSiteSettings(fixture.database, { language });
  await putWith(stored('shown'));
  await putArticle(fixture.database, { title: 'Shut', commentsClosed: true });
  const { post } = await serveBlog(fixture.database);
  const reason = async (path, form) =>
    /role="alert".*/.exec(await (await post(path, typed(form))).text())?.[0];
  expect(await reason(PATH, { parent: 'missing' })).toMatch(gone);
  expect(await reason('/posts/shut', {})).toMatch(closed);
  for (let number = 0; number < 5; number++) await post(PATH, typed({ text: `No. ${number}` }));
  expect(await reason(PATH, {})).toMatch(later);
});

test('a reply stays, on its own, when its comment is deleted', async () => {
  await putWith(stored('rude'), stored('answer', { parent: 'rude' }));
  await moderateComments(fixture.database, [{ articleId: 'a', id: 'rude' }], 'delete');
  const page = await (await serveBlog(fixture.database)).text(PATH);
  expect(page).toContain('>answer<');
  expect(page).not.toMatch(/rude|class="replies"/);
});

test.each([
  ['a post', (commentsClosed) => putArticle(fixture.database, { id: 'a', commentsClosed })],
  ['the site', (closed) => saveSiteSettings(fixture.database, { comments: closed ? 'closed' : 'open' })],
])(
  'closing the comments of %s keeps those that it has, refuses readers and lets staff reply',
  async (_, close) => {
    await putWith(stored('kept'));
    const { text, post } = await serveBlog(fixture.database);
    expect(await text(PATH)).toContain('comment-form');
    await close(true);
    await soon(() => text(PATH)).toMatch(/>kept<.*Comments are closed/s);
    expect(await text(PATH)).not.toMatch(/comment-form|reply-form/);
    const refused = await post(PATH, typed());
    expect([refused.status, await refused.text()]).toEqual([409, expect.stringContaining('>Typed<')]);
    await replyAsStaff(fixture.database, { to: { articleId: 'a', id: 'kept' }, text: 'Thanks' });
    expect(await comments()).toHaveLength(2);
    await close(false);
    await soon(async () => (await post(PATH, typed())).status).toBe(303);
  },
);
