import { expect, it } from 'vitest';
import { BLANK_ARTICLE, INDEXES } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import { applyChange } from '../../common/article-change';
import { changeArticles } from '../../main/articles/change-articles';
import { deleteArticles } from '../../main/articles/delete-articles';
import { readArticle, readCounts } from '../../main/articles/read-articles';
import { readRevisions } from '../../main/articles/revisions';
import { publishDue } from '../../main/articles/scheduler';
import { listTags, replaceTag } from '../../main/articles/tags';
import { readVersions } from '../../main/articles/version';
import { writeArticle } from '../../main/articles/write-article';
import { scanKeys } from '../../main/redis/scan';
import { unattended } from '../../main/task';
import { putArticle, titlesOf, typeBlogByHand } from '../support/articles';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const put = (fields, extras?) => putArticle(fixture.database, fields, extras);
const change = (id, step) => changeArticles(fixture.database, [id], (fields) => applyChange(fields, step));

async function inBaseKeys(id, tag) {
  const { redis, keys } = fixture.database;
  const sets = [...Object.values(INDEXES).map((index) => keys.articleIndex(index)), keys.articleTag(tag)];
  return Promise.all(sets.map(async (key) => (await redis.zscore(key, id)) !== null));
}

it('writes a published post under the base keys', async () => {
  const { redis, keys } = fixture.database;
  await put({ id: 'x', title: 'Crème Brûlée!', date: 1000, tags: ['Food'], body: '<p>Yes</p>' });
  const header = await redis.hgetall(keys.articleHeader('x'));
  expect(header).toMatchObject({
    title: 'Crème Brûlée!',
    date: '1000',
    url: '/posts/creme-brulee',
    format: '1',
  });
  expect(await redis.get(header.content)).toBe('<p>Yes</p>');
  expect(await inBaseKeys('x', 'food')).toEqual([true, true, true, true, true]);
});

it('keeps drafts, pages, scheduled and trashed articles out of the base indexes and tags', async () => {
  for (const fields of [
    { status: 'draft' },
    { status: 'trash' },
    { status: 'scheduled', date: 9e9 },
    { kind: 'page' },
  ]) {
    await put({ id: 'x', kind: 'post', status: 'published', tags: ['t'] });
    await put({ id: 'x', ...fields });
    expect(await inBaseKeys('x', 't')).not.toContain(true);
  }
});

it('keeps counts through unpublishing, the trash and publishing again', async () => {
  await put({ id: 'x', tags: ['t'] }, { counts: { views: 70, likes: 4 } });
  for (const action of ['unpublish', 'trash', 'restore', 'publish'])
    expect(await change('x', { action })).toBe(1);
  expect(await readCounts(fixture.database, [await readArticle(fixture.database, 'x')])).toEqual([
    { views: 70, likes: 4, comments: 0 },
  ]);
});

it('gives titles in any script a slug, and never the same one twice', async () => {
  const slugs = [];
  for (const title of ['日本語の題', 'Привет', 'नमस्ते', '🎉', '', 'Привет'])
    slugs.push((await put({ title })).slug);
  expect(slugs).toEqual(['日本語の題', 'привет', 'नमस्ते', 'untitled', 'untitled-2', 'привет-2']);

  const many = await Promise.all(Array.from({ length: 30 }, () => put({ title: 'Same' })));
  expect(new Set(many.map(({ url }) => url)).size).toBe(30);
});

it("keeps a page off the site's own addresses", async () => {
  expect((await put({ kind: 'page', title: 'Search' })).url).toBe('/search-2');
});

it('keeps a published address after a rename, and gives back one that only a draft had', async () => {
  const { redis, keys } = fixture.database;
  await put({ id: 'x', status: 'draft', slug: 'typo' });
  await put({ id: 'x', status: 'published', slug: 'first' });
  await put({ id: 'x', slug: 'second' });
  expect(await redis.hgetall(keys.articlePaths())).toEqual({ '/posts/first': 'x', '/posts/second': 'x' });
});

it('refuses a write over a change that another program made with SET', async () => {
  const before = await put({ id: 'x', body: 'one' });
  await fixture.database.redis.set(before.contentKey, Buffer.from([0xff, 0x74]));
  expect(await writeArticle(fixture.database, { id: 'x', before, fields: { ...before, body: 'two' } })).toBe(
    false,
  );
  const current = await readArticle(fixture.database, 'x');
  expect(await readVersions(fixture.database, [current])).toEqual([current.version]);
});

it('writes nothing when one key has the wrong type', async () => {
  const { redis, keys } = fixture.database;
  await redis.set(keys.articleTag('t'), 'a string');
  const write = writeArticle(fixture.database, {
    id: 'x',
    before: undefined,
    fields: { ...BLANK_ARTICLE, status: 'published', tags: ['t'] },
  });
  await expect(write).rejects.toThrow(/WRONGTYPE .*tags:t is a string/);
  await redis.del(keys.articleTag('t'));
  expect(await Promise.all(fixture.database.shards().map((shard) => shard.dbsize()))).not.toContainEqual(
    expect.toSatisfy(Boolean),
  );
});

it('names the limit that an article passes', async () => {
  await expect(put({ body: 'x'.repeat(4_000_001) })).rejects.toThrow(
    'The text has 4,000,001 bytes; the limit is 4,000,000.',
  );
});

it('edits an article typed by hand without disturbing what it does not know', async () => {
  const { redis, keys } = fixture.database;
  await typeBlogByHand(fixture.database);
  await redis.hset(keys.articleHeader('3'), 'mood', 'sunny');
  await put({ id: '3', body: '<p>New</p>' });
  expect(await redis.hgetall(keys.articleHeader('3'))).toMatchObject({
    mood: 'sunny',
    url: '/blog/3.html',
    date: '1400000003',
  });
  expect(await redis.get(keys.articleContent('body-3'))).toBe('<p>New</p>');
  expect(await titlesOf(fixture.database, { expression: 'movie', order: { sort: 'comments' } })).toEqual([
    'Article 3',
    'Article 1',
  ]);
});

it('publishes a scheduled post exactly once, and not early', async () => {
  await put({ id: 'x', title: 'Later', status: 'scheduled', date: nowInSeconds() + 100 });
  expect(await publishDue(fixture.database)).toBe(0);
  const date = nowInSeconds() - 100;
  await put({ id: 'x', date });
  const published = await Promise.all([1, 2, 3].map(() => publishDue(fixture.database)));
  expect(published.toSorted()).toEqual([0, 0, 1]);
  expect(await readArticle(fixture.database, 'x')).toMatchObject({ status: 'published', date });
});

it('renames, merges and deletes tags on drafts too', async () => {
  await put({ id: 'x', tags: ['film', 'Cinema', 'old'] });
  await put({ id: 'y', tags: ['film'], status: 'draft' });
  await replaceTag(fixture.database, { from: 'FILM', to: 'cinema' }, unattended);
  await replaceTag(fixture.database, { from: 'cinema', to: 'CINEMA' }, unattended);
  await replaceTag(fixture.database, { from: 'old' }, unattended);
  expect(await listTags(fixture.database)).toEqual([{ name: 'CINEMA', published: 1, other: 1 }]);
  expect((await readArticle(fixture.database, 'x')).tags).toEqual(['CINEMA']);
});

it('deletes for good only what is in the trash, and leaves nothing of it', async () => {
  const { keys } = fixture.database;
  const comments = [true, false].map((approved) => ({
    id: String(approved),
    author: '',
    email: '',
    date: 1,
    text: 'Hi',
    approved,
  }));
  await put({ id: 'x', title: 'Gone', tags: ['t'], body: 'one' }, { comments });
  expect(await deleteArticles(fixture.database, ['x'])).toBe(0);
  await put({ id: 'x', status: 'trash', body: 'two' }, { operation: { device: 'd', id: 'o' } });
  expect(await deleteArticles(fixture.database, ['x'])).toBe(1);
  const left = [];
  for await (const batch of scanKeys(fixture.database, '*')) left.push(...batch);
  expect(left.sort()).toEqual([keys.articleChanges(), keys.articleTagNames()]);
});

it('keeps a bounded history, in which steady typing is one revision and a deletion is another', async () => {
  const type = (body, device = 'a') =>
    put({ id: 'x', status: 'draft', body }, { operation: { device, id: body } });
  const long = 'word '.repeat(40);
  for (const body of ['w', 'wo', long, 'short']) await type(body);
  expect((await readRevisions(fixture.database, 'x')).map(({ body }) => body)).toContain(long);
  expect((await readRevisions(fixture.database, 'x')).length).toBeLessThanOrEqual(2);

  for (let number = 0; number < 60; number++) await type(`text ${number}`, `device ${number}`);
  const revisions = await readRevisions(fixture.database, 'x');
  expect([revisions.length, revisions[0].body]).toEqual([50, 'text 58']);
});
