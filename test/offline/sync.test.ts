import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { DEFAULT_QUERY } from '../../common/article-query';
import { deleteArticles } from '../../main/articles/delete-articles';
import { readStoredBytes } from '../../main/media/store';
import { findArticles } from '../../main/articles/query/find-articles';
import { readArticle } from '../../main/articles/read-articles';
import { readRevisions } from '../../main/articles/revisions';
import { publishDue } from '../../main/articles/scheduler';
import { browsePage, browseTags } from '../../main/offline/browse';
import { saveSiteSettings } from '../../main/site-settings';
import { putArticle, typeBlogByHand } from '../support/articles';
import { useDatabase } from '../support/database';
import { png } from '../support/scratch-site';
import { openDesk } from './desk';

const fixture = useDatabase();
const stored = (id = 'x') => readArticle(fixture.database, id);
const put = (fields, extras?) => putArticle(fixture.database, { id: 'x', ...fields }, extras);
const waiting = async (desk) => (await desk.workspace.outbox()).map((pending) => pending.waiting);
const draftsFolder = ({ dataFolder }) =>
  path.join(dataFolder, 'servers', readdirSync(path.join(dataFolder, 'servers'))[0], 'drafts');

async function deskWith(fields, options?) {
  await put({ status: 'draft', title: 'Title', body: '<p>One</p>\n<p>Two</p>', ...fields });
  const desk = await openDesk(fixture.url, options);
  await desk.fillMirror();
  return desk;
}

it('loses no word and raises no conflict when typing goes on during a save', async () => {
  const desk = await openDesk(fixture.url);
  await desk.edit('x', { body: '<p>a</p>', slug: 'My Slug' });
  for (const change of [
    { body: '<p>a b</p>' },
    { slug: 'My Slug Two' },
    { title: 'T' },
    { body: '<p>a b c</p>' },
  ]) {
    await Promise.all([desk.sync(), desk.edit('x', change)]);
  }
  await desk.sync();
  expect(await stored()).toMatchObject({
    body: '<p>a b c</p>',
    title: 'T',
    slug: 'my-slug-two',
    status: 'draft',
  });
  expect(await waiting(desk)).toEqual([]);
});

it('raises no conflict when a post goes live and is liked while it is being edited', async () => {
  const desk = await deskWith({ status: 'scheduled', date: 100 });
  await desk.edit('x', { title: 'Better' }, true);
  await publishDue(fixture.database);
  await fixture.database.redis.zincrby(fixture.database.keys.articleIndex('no_of_likes'), 1, 'x');
  await desk.sync();
  expect((await findArticles(fixture.database, DEFAULT_QUERY, { offset: 0, limit: 1 })).items).toMatchObject([
    { title: 'Better', likes: 1 },
  ]);
});

it("lands one editor's slug and another's title", async () => {
  const [first, second] = [await deskWith({ slug: 'old' }), await deskWith({ slug: 'old' })];
  await first.edit('x', { slug: 'new' });
  await second.edit('x', { title: 'New title' });
  await Promise.all([first.sync(), second.sync()]);
  expect(await stored()).toMatchObject({ slug: 'new', title: 'New title' });
});

it('merges with a change that another program made with SET and HSET', async () => {
  const { redis, keys } = fixture.database;
  const desk = await deskWith({});
  await desk.edit('x', { body: '<p>One!</p>\n<p>Two</p>' });
  await redis.set(keys.articleContent('x'), '<p>One</p>\n<p>Two?</p>');
  await redis.hset(keys.articleHeader('x'), 'title', 'By hand');
  await desk.sync();
  expect(await stored()).toMatchObject({ body: '<p>One!</p>\n<p>Two?</p>', title: 'By hand' });
});

it('keeps edits to a live article private, also those typed after Update', async () => {
  const desk = await deskWith({ status: 'published' });
  await desk.edit('x', { title: 'Updated' }, true);
  await desk.edit('x', { title: 'Half a thought' });
  await desk.sync();
  await desk.workspace.change('x', { action: 'tag', add: ['news'], remove: [] });
  await desk.sync();
  expect(await stored()).toMatchObject({ title: 'Updated', tags: ['news'] });
  expect([await waiting(desk), (await desk.workspace.open('x')).fields.title]).toEqual([
    ['private'],
    'Half a thought',
  ]);
});

it('holds back an edit to a draft that someone has published meanwhile', async () => {
  const desk = await deskWith({});
  await desk.edit('x', { title: 'Half a thought' });
  await put({ status: 'published' });
  await desk.sync();
  expect([(await stored()).title, await waiting(desk)]).toEqual(['Title', ['private']]);
});

it('never publishes what was published and then trashed offline', async () => {
  const desk = await deskWith({});
  await desk.workspace.change('x', { action: 'publish' });
  await desk.workspace.change('x', { action: 'trash' });
  expect(await desk.workspace.outbox()).toMatchObject([{ action: 'trash', waiting: 'offline' }]);
  await desk.sync();
  expect(await stored()).toMatchObject({ status: 'trash', aliases: [] });
});

it('keeps both sides of a conflict through a restart, and the losing one in the history', async () => {
  const desk = await deskWith({});
  await desk.edit('x', { body: '<p>Mine</p>\n<p>Two</p>' });
  await put({ body: '<p>Theirs</p>\n<p>Two</p>' });
  await desk.sync();
  await desk.restart();
  expect(await waiting(desk)).toEqual(['conflict']);
  await desk.workspace.resolve('x', ['theirs']);
  await desk.sync();
  expect((await stored()).body).toContain('Theirs');
  expect((await readRevisions(fixture.database, 'x'))[0].body).toContain('Mine');
});

it('resolves a conflict that release 0.1.0 raised over a whole list, which needs no choice now', async () => {
  const list = (first, second) => `<ul><li>${first}</li><li>${second}</li></ul>`;
  const desk = await deskWith({ body: list('a', 'b') });
  await desk.edit('x', { body: list('A', 'b') });
  await put({ body: list('a', 'B') });
  await desk.workspace.close();
  const folder = path.join(
    desk.dataFolder,
    'servers',
    readdirSync(path.join(desk.dataFolder, 'servers'))[0],
    'drafts',
  );
  const file = path.join(folder, readdirSync(folder)[0]);
  const { base, fields, server } = JSON.parse(readFileSync(file, 'utf8'));
  const asReleased = ({ kind, status, title, slug, date, author, excerpt, tags, body }) => ({
    kind,
    status,
    title,
    slug,
    date,
    author,
    excerpt,
    tags,
    body,
  });
  const conflict = { theirs: asReleased({ ...base, body: list('a', 'B') }), deleted: false, editor: 'ed' };
  writeFileSync(
    file,
    JSON.stringify({
      id: 'x',
      base: asReleased(base),
      fields: asReleased(fields),
      conflict,
      edited: 1,
      format: 1,
      server,
    }),
  );
  await desk.restart();
  expect(await waiting(desk)).toEqual(['conflict']);
  await desk.workspace.resolve('x', []);
  await desk.sync();
  expect([(await stored()).body, await waiting(desk)]).toEqual([list('A', 'B'), []]);
});

it('asks about an edit to an article that was deleted, and can bring it back', async () => {
  const desk = await deskWith({});
  await desk.edit('x', { title: 'Still wanted' });
  await put({ status: 'trash' });
  await deleteArticles(fixture.database, ['x']);
  await desk.sync();
  expect([await stored(), await waiting(desk)]).toEqual([undefined, ['conflict']]);
  await desk.workspace.resolve('x', ['mine']);
  await desk.sync();
  expect(await stored()).toMatchObject({
    title: 'Still wanted',
    status: 'draft',
    body: '<p>One</p>\n<p>Two</p>',
  });
});

it('says why a write was refused, keeps the text, and sends it once it can', async () => {
  const { redis, keys } = fixture.database;
  const setMemory = (limit) =>
    Promise.all(fixture.database.shards().map((shard) => shard.config('SET', 'maxmemory', limit)));
  const desk = await deskWith({});
  const refusal = async () => desk.sync().then(async () => (await desk.workspace.outbox())[0]?.refusal);

  await desk.edit('x', { body: 'x'.repeat(4_000_001) });
  expect(await refusal()).toContain('the limit is 4,000,000');
  await desk.edit('x', { body: 'Short' });
  await setMemory(1);
  expect(await refusal().finally(() => setMemory(0))).toContain('out of memory');
  await redis.set(keys.articleRevisions('x'), 'a string');
  expect(await refusal()).toContain('another type');
  await redis.del(keys.articleRevisions('x'));
  expect([await refusal(), (await stored()).body]).toEqual([undefined, 'Short']);
});

it('keeps a draft on a read-only connection', async () => {
  const desk = await deskWith({}, { readOnly: true });
  await desk.edit('x', { title: 'Changed' });
  await desk.sync();
  desk.online = true;
  expect(await desk.workspace.outbox()).toMatchObject([
    { waiting: 'refused', refusal: expect.stringContaining('read-only') },
  ]);
});

it('reports a disk that refuses a draft, and writes the text as soon as it can', async () => {
  const desk = await deskWith({});
  writeFileSync(draftsFolder(desk), 'a file where the folder should be');
  await expect(desk.edit('x', { title: 'Precious' })).rejects.toThrow();
  expect(await desk.workspace.outbox()).toMatchObject([{ title: 'Precious', diskFault: expect.any(String) }]);
  rmSync(draftsFolder(desk));
  await desk.restart();
  expect((await desk.workspace.open('x')).fields.title).toBe('Precious');
});

it('shows a damaged draft file with its text', async () => {
  const desk = await deskWith({});
  mkdirSync(draftsFolder(desk));
  writeFileSync(path.join(draftsFolder(desk), 'torn.json'), '{"fields":{"body":"Precious wor');
  await desk.restart();
  expect(await desk.workspace.drafts.damaged()).toMatchObject([
    { text: expect.stringContaining('Precious wor') },
  ]);
});

it("never sends one server's draft to another, even if its file is copied over", async () => {
  const first = await openDesk(fixture.url, { server: 'first' });
  await first.edit('x', { title: 'For the first' });
  const second = await openDesk(fixture.url, { server: 'second' });
  await second.fillMirror();
  cpSync(draftsFolder(first), draftsFolder(second), { recursive: true });
  await second.restart();
  await second.sync();
  expect([await stored(), await waiting(second)]).toEqual([undefined, []]);
});

it('stores an image once, offline, and sends it with its article', async () => {
  const desk = await openDesk(fixture.url);
  const bytes = png('a');
  const address = await desk.workspace.images.add(bytes);
  expect(await desk.workspace.images.add(bytes)).toBe(address);
  await expect(desk.workspace.images.add(Buffer.from('<svg/>'))).rejects.toThrow('must be a PNG');
  await expect(desk.workspace.images.add(Buffer.alloc(50_000_001))).rejects.toThrow('the limit is 50 MB');
  await desk.edit('x', { body: `<img src="${address}">` });
  await desk.sync();
  expect(await readStoredBytes(fixture.database, path.basename(address))).toEqual(bytes);
});

it('answers queries offline as the server does, also after plain writes and a restart', async () => {
  const { redis, keys } = fixture.database;
  await typeBlogByHand(fixture.database);
  const desk = await openDesk(fixture.url);
  await desk.fillMirror();
  await redis.zadd(keys.articleTag('movie'), 0, '4');
  await redis.hset(keys.articleHeader('2'), 'title', 'Renamed');
  await redis.zadd(keys.articleIndex('views'), 90, '1');
  await desk.fillMirror();
  await desk.restart();

  const range = { offset: 0, limit: 10 };
  for (const order of [
    { sort: 'comments' },
    { rank: { comments: 25, views: 25, likes: 50 }, scaled: true },
  ]) {
    for (const expression of ['MOVIE', 'NOT movie']) {
      const query = { ...DEFAULT_QUERY, expression, order };
      expect((await browsePage(desk.workspace, { query, search: '' }, range)).items).toEqual(
        (await findArticles(fixture.database, query, range)).items,
      );
    }
  }
  expect(await browseTags(desk.workspace)).toEqual([{ name: 'movie', published: 3, other: 0 }]);
});

it('searches titles, bodies and unsent drafts by the beginnings of words, in any script', async () => {
  const desk = await deskWith({
    title: 'Caf\u00e9',
    body: '<p class="lead">An <b>edu</b>cation &amp; 日本語の題</p>',
  });
  await desk.edit('new', { title: 'Unsent', body: '<p>cats</p>' });
  const find = async (search) =>
    (
      await browsePage(
        desk.workspace,
        { query: { ...DEFAULT_QUERY, status: 'all' }, search },
        { offset: 0, limit: 9 },
      )
    ).items.map(({ id }) => id);
  expect(await Promise.all(['CAFE educ', '本語', 'cat', 'lead', 'amp'].map(find))).toEqual([
    ['x'],
    ['x'],
    ['new'],
    [],
    [],
  ]);
});

it('opens and lists articles from the mirror when the server falls silent', async () => {
  const desk = await deskWith({ status: 'published' });
  await put({ title: 'Not mirrored yet' });
  await Promise.all(fixture.database.shards().map((shard) => shard.client('PAUSE', 4000)));
  desk.online = true;
  expect((await desk.workspace.open('x')).fields.title).toBe('Title');
  const { items } = await browsePage(
    desk.workspace,
    { query: DEFAULT_QUERY, search: '' },
    { offset: 0, limit: 9 },
  );
  expect(items).toMatchObject([{ title: 'Title' }]);
  await expect.poll(async () => (await desk.workspace.open('x')).fields.title).toBe('Not mirrored yet');
});

it('knows of edits typed after an unsent Publish, and discards only those', async () => {
  const desk = await openDesk(fixture.url);
  await desk.edit('x', { title: 'Released', status: 'published' }, true);
  expect(await desk.workspace.outbox()).toMatchObject([{ waiting: 'offline', held: false }]);
  await desk.edit('x', { title: 'Half a thought' });
  expect(await desk.workspace.outbox()).toMatchObject([{ waiting: 'offline', held: true }]);
  await desk.workspace.revert('x');
  await desk.sync();
  expect([(await stored()).title, await waiting(desk)]).toEqual(['Released', []]);
});

it("does not let a released text undo a colleague's change that the editor merged in afterwards", async () => {
  const desk = await deskWith({ status: 'published' });
  await desk.edit('x', { title: 'Mine' }, true);
  await put({ excerpt: 'Theirs' });
  await desk.fillMirror();
  const { theirs } = await desk.workspace.behind('x');
  const fields = { ...theirs, title: 'Mine' };
  await desk.workspace.edit({ id: 'x', previous: theirs, fields, release: false, caughtUp: true });
  await desk.sync();
  expect(await stored()).toMatchObject({ title: 'Mine', excerpt: 'Theirs' });
});

it('merges from the last edit when an edit does not say what came before, and refuses if it knows none', async () => {
  const desk = await deskWith({});
  await desk.edit('x', { title: 'First' });
  const fields = { ...(await desk.workspace.open('x')).fields, title: 'Second' };
  await desk.sync();
  await put({ excerpt: 'Theirs' });
  await desk.workspace.edit({ id: 'x', fields, release: false });
  await desk.sync();
  expect(await stored()).toMatchObject({ title: 'Second', excerpt: 'Theirs' });
  await desk.restart();
  await expect(desk.workspace.edit({ id: 'x', fields, release: false })).rejects.toThrow('not known');
});

it("has the site's settings offline", async () => {
  await saveSiteSettings(fixture.database, { title: 'Harbour News' });
  const desk = await deskWith({});
  await desk.restart();
  expect(await desk.workspace.siteSettings()).toMatchObject({ title: 'Harbour News' });
});
