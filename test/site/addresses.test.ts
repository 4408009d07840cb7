import { expect, test } from 'vitest';
import { BLANK_ARTICLE, type ArticleFields } from '../../common/article';
import { describeHolder } from '../../main/addresses';
import { importSources } from '../../main/articles/import/import-articles';
import { createLink } from '../../main/links/create';
import { listLinks } from '../../main/links/list';
import { unattended } from '../../main/task';
import { putArticle } from '../support/articles';
import { serveBlog } from '../support/blog';
import { rubric } from '../support/cli';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const url = 'https://example.com/';

async function importOne(fields: Partial<ArticleFields>, aliases: string[]) {
  const article = { id: 'imported', fields: { ...BLANK_ARTICLE, ...fields }, aliases };
  const { notices } = await importSources(fixture.database, [[{ article, item: 'Item' }]], unattended);
  return notices.map(({ item }) => item);
}
const statuses = async () =>
  Object.fromEntries((await listLinks(fixture.database)).items.map(({ code, status }) => [code, status]));

test.each(['draft', 'published'] as const)(
  'an imported %s page leaves a short link its address, and the report says so',
  async (status) => {
    for (const code of ['careers', 'jobs']) await createLink(fixture.database, { code, url });
    expect(
      await importOne({ kind: 'page', status, slug: 'careers' }, ['/careers/', '/jobs/', '/old/']),
    ).toEqual(['Item, now at /careers-2: /careers is a short link.', 'Item: /jobs is a short link.']);
    const { get } = await serveBlog(fixture.database);
    for (const path of ['/careers', '/jobs']) expect((await get(path)).headers.location).toBe(url);
    expect(await statuses()).toEqual({ careers: 'active', jobs: 'active' });
  },
);

test("an import is told of addresses that are another article's or the site's own", async () => {
  await putArticle(fixture.database, { title: 'Tea' }, { aliases: ['/2020/tea'] });
  const aliases = ['/2020/tea/', '/search/', '/page/2', '/page/about/', '/media/', '/?p=4'];
  expect(await importOne({ status: 'published', title: 'Tea' }, aliases)).toEqual([
    'Item, now at /posts/tea-2: /posts/tea is the address of “Tea”.',
    'Item: /2020/tea is an old address of “Tea”.',
    "Item: /search is one of the site's own addresses.",
    "Item: /page/2 is one of the site's own addresses.",
  ]);
  const { get } = await serveBlog(fixture.database);
  for (const path of aliases.slice(3)) expect((await get(path)).headers.location).toBe('/posts/tea-2');
});

test("a link cannot take the site's address or an article's, and is told whose it is", async () => {
  await putArticle(fixture.database, { kind: 'page', title: 'About' }, { aliases: ['/me'] });
  const add = async (code: string) => (await rubric(['links', 'add', url, '--code', code], fixture)).stderr;
  expect(await Promise.all(['index.xml', 'about', 'me'].map(add))).toEqual([
    expect.stringContaining("/index.xml is one of the site's own addresses."),
    expect.stringContaining('/about is the address of “About”.'),
    expect.stringContaining('/me is an old address of “About”.'),
  ]);
});

test('a post that another program wrote keeps its address against later links and articles', async () => {
  fixture.allowFindings();
  const { database } = fixture;
  for (const [id, address] of Object.entries({ 1: '/hello', 2: '/posts/tea' })) {
    await database.redis.hset(database.keys.articleHeader(id), { title: `Typed ${id}`, url: address });
    await database.redis.zadd(database.keys.articleIndex('date'), 1, id);
  }
  await expect(createLink(database, { code: 'hello', url })).rejects.toThrow('the address of “Typed 1”');
  const { id, url: address } = await putArticle(database, { title: 'Tea' });
  expect(address).toBe('/posts/tea-2');
  expect(await describeHolder(database, '/posts/tea', id)).toBe('/posts/tea is the address of “Typed 2”.');
  expect(await describeHolder(database, address, id)).toBeUndefined();
});

test('a link that another program puts over a page does not answer, and is listed as shadowed', async () => {
  const { database } = fixture;
  await putArticle(database, { kind: 'page', title: 'About' }, { aliases: ['/me'] });
  for (const code of ['about', 'me', 'index.xml']) await database.redis.set(database.keys.link(code), url);
  const { get } = await serveBlog(database);
  expect((await get('/about')).status).toBe(200);
  expect((await get('/me')).headers.location).toBe('/about');
  expect((await get('/index.xml')).headers.location).toBe('/feed.xml');
  expect(await statuses()).toEqual({ about: 'shadowed', me: 'shadowed', 'index.xml': 'shadowed' });
});

test('a link works at an address that a draft has claimed, and keeps it when the draft is published', async () => {
  const { database } = fixture;
  const { id } = await putArticle(database, { kind: 'page', status: 'draft', slug: 'careers' });
  await database.redis.set(database.keys.link('careers'), url);
  expect(await statuses()).toEqual({ careers: 'active' });
  expect((await putArticle(database, { id, status: 'published' })).url).toBe('/careers-2');
  expect((await (await serveBlog(database)).get('/careers')).headers.location).toBe(url);
});

test("a later tag does not take an article's old address", async () => {
  await putArticle(fixture.database, { title: 'Tea', tags: ['tea'] }, { aliases: ['/category/tea'] });
  const { get } = await serveBlog(fixture.database);
  expect((await get('/category/tea/')).headers.location).toBe('/posts/tea');
  expect((await get('/tag/tea/')).headers.location).toBe('/tags/tea');
});
