import { describe, expect, test } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { deleteArticles } from '../../main/articles/delete-articles';
import { listComments, moderateComments, type Verdict } from '../../main/articles/engagement/moderation';
import { readEngagement } from '../../main/articles/engagement/read-engagement';
import { startViewCounter } from '../../main/articles/engagement/views';
import { readArticle } from '../../main/articles/read-articles';
import { scanKeys } from '../../main/redis/scan';
import type { ServerOptions } from '../../main/site/server';
import { startSyslogListener } from '../../main/traffic/syslog/listener';
import { visitReport } from '../../main/visits/report';
import { putArticle } from '../support/articles';
import { serveBlog, soon } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const PATH = '/posts/a';
const LIKE = { action: 'like' };
const comment = (text: string, more = {}) => ({
  action: 'comment',
  author: 'Reader',
  email: 'reader@example.com',
  text,
  ...more,
});
const counts = () => readEngagement(fixture.database, 'a');
const waiting = async () => (await listComments(fixture.database, { offset: 0, limit: 100 })).items;
const setStatus = (status: 'draft' | 'published' | 'trash') =>
  putArticle(fixture.database, { id: 'a', status });
const trafficOf = async (site: string) =>
  (await visitReport(fixture.database, { site, filter: { page: [PATH] }, range: 'week' })).total;

async function serve(options?: Partial<ServerOptions>) {
  const { version } = await putArticle(fixture.database, { id: 'a', title: 'A' });
  return { version, ...(await serveBlog(fixture.database, options)) };
}

describe('a view', () => {
  test('counts in the index and the traffic windows, by the rules for logs', async () => {
    const { get, close } = await serve({ site: 'notes' });
    const { etag } = (await get(PATH)).headers;
    await get(`${PATH}/?from=chat`);
    await get(PATH, { headers: { 'if-none-match': etag } });
    await get(PATH, { method: 'HEAD' });
    await get(PATH, { headers: { 'user-agent': 'Googlebot/2.1' } });
    await get(PATH, { headers: { 'sec-purpose': 'prefetch' } });
    await close();
    expect(await counts()).toMatchObject({ views: 3 });
    expect([await trafficOf('notes'), await trafficOf('blog')]).toEqual([3, 0]);
  });

  test("that came through a proxy is left to that proxy's log, but still ranks", async () => {
    await startSyslogListener(fixture.database, { port: 0, site: 'blog' });
    const { get, close } = await serve();
    await get(PATH, { from: '192.0.2.1' });
    await get(PATH);
    await close();
    expect([(await counts()).views, await trafficOf('blog')]).toEqual([2, 1]);
  });

  test('that is saved late follows its article out of the base index, and revives no deleted one', async () => {
    const { redis, keys } = fixture.database;
    await setStatus('draft');
    const views = startViewCounter(fixture.database, {});
    for (const id of ['a', 'deleted']) views.count(id);
    await views.close();
    expect((await counts()).views).toBe(1);
    expect(await redis.exists(keys.articleIndex('views'), keys.articleNewViews())).toBe(0);
  });
});

describe('a like', () => {
  test('counts once for each visitor, and shows at once', async () => {
    const { post, text } = await serve();
    const visitors = [
      '192.0.2.1',
      '::ffff:192.0.2.1',
      '192.0.2.2',
      '2001:db8::1',
      '2001:db8::5:6:7:8',
      '2001:db8:0:1::1',
    ];
    await Promise.all([...visitors, ...visitors].map((from) => post(PATH, LIKE, from)));
    expect(await text(PATH)).toContain('4 likes');
    expect((await post(PATH, LIKE)).headers.get('location')).toBe(`${PATH}#liked-before`);
  });

  test("is refused from another site's page", async () => {
    const { post } = await serve();
    expect((await post(PATH, LIKE, '192.0.2.1', { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
    expect((await counts()).likes).toBe(0);
  });
});

describe('a comment', () => {
  test('waits, shows as text once approved, and never with its e-mail address', async () => {
    const { post, text } = await serve();
    for (let sent = 0; sent < 2; sent++) expect((await post(PATH, comment('<i>Nice</i>'))).status).toBe(303);
    expect(await text(PATH)).not.toContain('Nice');
    expect(await waiting()).toMatchObject([{ articleTitle: 'A', email: 'reader@example.com' }]);
    await moderateComments(fixture.database, await waiting(), 'approve');
    await soon(() => text(PATH)).toContain('&lt;i&gt;Nice&lt;/i&gt;');
    expect((await text(PATH)) + (await text('/feed.xml'))).not.toContain('reader@');
  });

  test.each([
    [{ author: ' ' }, 'Give your name.'],
    [{ email: 'nowhere' }, 'not an e-mail address'],
    [{ text: `Kept${'語'.repeat(5000)}` }, 'at most 5,000'],
  ])('with fault %# comes back with the reason and the text', async (fault, reason) => {
    const response = await (await serve()).post(PATH, comment('Kept', fault));
    expect(response.status).toBe(400);
    expect(await response.text()).toMatch(new RegExp(`${reason}.*Kept`, 's'));
    expect(await waiting()).toEqual([]);
  });

  test('is limited for each visitor, even when sent all at once', async () => {
    const { post } = await serve();
    const replies = await Promise.all(Array.from({ length: 8 }, (_, at) => post(PATH, comment(`No. ${at}`))));
    expect(replies.map(({ status }) => status).sort()).toEqual([303, 303, 303, 303, 303, 429, 429, 429]);
    expect((await post(PATH, comment('Another'), '192.0.2.2')).status).toBe(303);
  });

  test('is counted exactly while it is approved, on any shelf, whatever moderators do at once', async () => {
    const { post } = await serve();
    for (const text of ['1', '2', '3', '4']) await post(PATH, comment(text));
    const all = await waiting();
    const rounds: [Verdict, number][][] = [
      [
        ['approve', 3],
        ['approve', 4],
      ],
      [
        ['unapprove', 2],
        ['approve', 1],
        ['unapprove', 3],
      ],
      [
        ['approve', 2],
        ['reject', 1],
      ],
      [
        ['delete', 2],
        ['delete', 3],
        ['approve', 4],
      ],
    ];
    for (const [number, round] of rounds.entries()) {
      await setStatus(number % 2 ? 'draft' : 'published');
      await Promise.all(
        round.map(([verdict, count]) => moderateComments(fixture.database, all.slice(0, count), verdict)),
      );
      const stored = await readComments(fixture.database, 'a');
      const approved = stored.filter((one) => one.approved).length;
      expect([(await counts()).comments, (await waiting()).length]).toEqual([
        approved,
        stored.length - approved,
      ]);
    }
    expect((await counts()).comments).toBe(1);
  });

  test('that another moderator has just approved is named when it is rejected with others', async () => {
    const { post } = await serve();
    for (const text of ['1', '2']) await post(PATH, comment(text));
    const [approved, other] = await waiting();
    await moderateComments(fixture.database, [approved!], 'approve');
    expect(await rubric(['comments', 'reject', 'a', approved!.id, other!.id], fixture)).toEqual({
      status: 1,
      stdout: 'Rejected 1 comment.\n',
      stderr: `Comment ${approved!.id} is approved, and stays public.\n`,
    });
  });

  test('is moderated from the command line', async () => {
    await (await serve()).post(PATH, comment('Hello'));
    const { items } = await rubricJson<{ items: { id: string }[] }>(['comments'], fixture);
    const id = items[0]!.id;
    expect((await rubric(['comments', 'approve', 'a', id], fixture)).stdout).toBe('Approved 1 comment.\n');
    expect(await rubric(['comments', 'reject', 'a', id], fixture)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no such waiting comment'),
    });
    expect((await rubric(['comments', '--article', 'a'], fixture)).stdout).toMatch(/approved +Reader +Hello/);
  });
});

test('counts leave the version alone, survive unpublishing, hold no address, and go with the article', async () => {
  const { database } = fixture;
  const { get, post, close, version } = await serve();
  await get(PATH);
  await post(PATH, LIKE);
  await post(PATH, comment('One'));
  await moderateComments(database, await waiting(), 'approve');
  await post(PATH, comment('Two'));
  await close();
  expect((await readArticle(database, 'a'))?.version).toBe(version);
  await setStatus('draft');
  await setStatus('published');
  expect(await counts()).toMatchObject({ views: 1, likes: 1, comments: 1, waiting: 1 });

  const allKeys = async () => {
    const found: string[] = [];
    for await (const batch of scanKeys(database, '*')) found.push(...batch);
    return found;
  };
  const stored = [await allKeys(), await readComments(database, 'a')];
  expect(JSON.stringify(stored)).not.toContain('192.0.2');
  await setStatus('trash');
  await deleteArticles(database, ['a']);
  expect((await allKeys()).filter((key) => /:a$|pending/.test(key))).toEqual([]);
});
