import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { KINDS, STATUSES } from '../../common/article';
import { readComments } from '../../main/articles/comments';
import { exportArticles } from '../../main/articles/export/export-articles';
import { readArticle, readCounts } from '../../main/articles/read-articles';
import { pairs, scanKeys } from '../../main/redis/scan';
import { unattended } from '../../main/task';
import { putArticle, titlesOf, typeBlogByHand } from '../support/articles';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { putMedia } from '../support/pictures';
import { importing } from '../support/importing';
import { scratchFolder } from '../support/scratch';
import { png, scratchSite } from '../support/scratch-site';
import { wxrFile } from '../support/wxr';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const put = (fields, extras?) => putArticle(fixture.database, fields, extras);
const empty = () => Promise.all(fixture.database.shards().map((shard) => shard.flushall()));
const comment = (id, approved) => ({
  id,
  author: 'Reader',
  email: 'a@example.com',
  date: 5,
  text: 'A\r\nB',
  approved,
});

const save = async (folder = scratchFolder()) =>
  (await exportArticles(fixture.database, { folder }, unattended)).folder;
const postFiles = (folder) =>
  readdirSync(path.join(folder, 'posts')).map((name) => path.join(folder, 'posts', name));
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

/** Every key's bytes, but for those whose names match. */
async function contents(leftOut = /^$/) {
  const { redis } = fixture.database;
  const found = {};
  for await (const keys of scanKeys(fixture.database, '*')) {
    for (const key of keys.filter((name) => !leftOut.test(name))) {
      const read = {
        string: ['get'],
        hash: ['hgetall'],
        zset: ['zrange', 0, -1, 'WITHSCORES'],
        list: ['lrange', 0, -1],
      };
      const [command, ...args] = read[await redis.type(key)];
      const flat = [await redis.callBuffer(command.toUpperCase(), key, ...args)]
        .flat()
        .map((bytes: Buffer) => bytes.toString('latin1'));
      found[key] = command === 'hgetall' ? Object.fromEntries(pairs(flat)) : flat;
    }
  }
  return found;
}
const HISTORY = /:(revisions:|operations:|changes$)/;

async function fillBlog() {
  const { redis, keys } = fixture.database;
  const image = await putMedia(fixture.database, png('a'));
  await put({
    id: 'a',
    title: 'First',
    slug: 'old',
    body: `---\r\n<img src="/media/${image}">\r\n---`,
    tags: ['C#', '映画'],
  });
  await put(
    { id: 'a', slug: 'new' },
    { counts: { views: 70, likes: 3 }, comments: [comment('1', true), comment('2', false)], editor: 'Desk' },
  );
  await put({ id: '../CON', kind: 'page', title: 'nul', body: '\ufeff\n\n' });
  await put(
    { id: 'A', status: 'trash', title: 'Gone' },
    { comments: Array.from({ length: 1100 }, (_, id) => comment(`${id}`, id > 9)) },
  );
  await put({ id: 'b', status: 'draft' });
  await put({ id: 'c', status: 'scheduled', date: 32e9, title: 'Later' });
  await load(wxrFile([{ id: 1 }]));
  await redis.hset(
    keys.articleHeader('a'),
    'mood',
    'fine',
    '__proto__',
    '007',
    Buffer.from([0xff]),
    Buffer.from([0xac, 0xed, 0]),
  );
  await redis.set(keys.articleContent('b'), Buffer.from('Café', 'latin1'));
}

it('gives an empty server the same keys with the same bytes', async () => {
  await fillBlog();
  const [before, folder] = [await contents(HISTORY), await save()];
  await empty();
  expect(await load(folder)).toMatchObject({
    posts: 5,
    pages: 1,
    comments: 1102,
    images: 1,
    created: 6,
    notices: [],
    skipped: [],
  });
  expect(await contents(HISTORY)).toEqual(before);
  expect(await load(folder)).toMatchObject({ unchanged: 6 });
});

it('changes nothing on the server that it came from, whatever has happened there since', async () => {
  await fillBlog();
  const folder = await save();
  await put({ id: 'c', body: 'Newer' });
  await fixture.database.redis.hdel(fixture.database.keys.articleComments('a'), '2');
  fixture.allowFindings();
  const before = await contents();
  expect(await load(folder)).toMatchObject({
    unchanged: 5,
    skipped: [{ reason: expect.stringContaining('edited here') }],
  });
  expect(await contents()).toEqual(before);
});

it('keeps a blog that was typed by hand', async () => {
  const { redis, keys } = fixture.database;
  await typeBlogByHand(fixture.database);
  await redis.hset(keys.articleHeader('3'), 'date', 'last May', 'status', 'live', 'tags', 'mine,own');
  await redis.hset(keys.articleHeader('unlisted'), 'title', 'Not ready');
  fixture.allowFindings();
  const [before, folder] = [await contents(/unlisted/), await save()];
  await empty();
  await load(folder);
  expect(await contents()).toMatchObject(before);
  expect((await at('/blog/3.html')).id).toBe('3');
  expect(await titlesOf(fixture.database, { status: 'draft' })).toEqual(['Not ready']);
});

it('brings any article back unchanged, from a safe name and valid YAML', async () => {
  const text = fc
    .string({
      unit: fc.oneof(
        fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
        fc.constantFrom(...'\r\n\0\x85\u2028\ufeff"\\/:#. ', '\n---\n'),
      ),
      maxLength: 60,
    })
    .map((value) => value.slice(0, 150).toWellFormed());
  const article = fc.record({
    ...{ id: text.filter(Boolean), kind: fc.constantFrom(...KINDS), status: fc.constantFrom(...STATUSES) },
    ...{
      title: text,
      slug: text,
      author: text,
      excerpt: text,
      body: text,
      tags: fc.array(text, { maxLength: 3 }),
    },
    date: fc.integer({ min: -1e11, max: 1e12 }).filter(Boolean),
  });
  const byId = new Map(fc.sample(article, { seed: 1, numRuns: 200 }).map((fields) => [fields.id, fields]));
  for (const fields of byId.values()) await put(fields);
  const [before, folder] = [await contents(HISTORY), await save()];
  for (const file of postFiles(folder)) {
    expect(path.basename(file)).toMatch(/^[\p{L}\p{N}\p{M}_-]+\.html$/u);
    const { id, title } = parse(readFileSync(file, 'utf8').split('\n---\n')[0]);
    expect((await readArticle(fixture.database, id)).title).toBe(title);
  }
  await empty();
  await load(folder);
  expect(await contents(HISTORY)).toEqual(before);
});

it('takes an edited file, and a later export, unless the article was edited here', async () => {
  await put({ id: 'a', title: 'First', body: 'One' });
  const [older, edited] = [await save(), await save()];
  edit(postFiles(edited)[0], 'title: "First"', 'title: By hand # no quotes');
  expect(await load(edited)).toMatchObject({ updated: 1 });
  await put({ id: 'a', body: 'Two' }, { comments: [comment('1', true)] });
  const newer = await save();

  await empty();
  expect(await load(older).then(() => load(newer))).toMatchObject({ updated: 1 });
  const article = await readArticle(fixture.database, 'a');
  expect(article).toMatchObject({ title: 'By hand', body: 'Two' });
  expect(await readCounts(fixture.database, [article])).toMatchObject([{ comments: 1 }]);
  await put({ id: 'a', body: 'Mine' });
  expect(await load(older)).toMatchObject({ updated: 0, skipped: [{}] });
  expect(await readComments(fixture.database, 'a')).toHaveLength(1);
});

it('takes neither the address nor the body key of another article', async () => {
  await put({ id: 'body-1', title: 'Same', body: 'Exported' });
  const folder = await save();
  await empty();
  await typeBlogByHand(fixture.database);
  await put({ id: 'other', title: 'Same' });
  expect((await load(folder)).notices).toMatchObject([{ item: expect.stringContaining('/posts/same-2') }]);
  expect([(await at('/posts/same-2')).body, (await readArticle(fixture.database, '1')).body]).toEqual([
    'Exported',
    '<p>Text 1</p>',
  ]);
});

it('reports missing and damaged files, and refuses a newer version', async () => {
  for (const id of ['a', 'b', 'c']) await put({ id, title: id });
  const folder = await save();
  const [first, second] = postFiles(folder);
  rmSync(first);
  edit(second, '"published"', '"live"');
  expect(await load(folder)).toMatchObject({
    notices: [{ reason: 'The export had 3 articles, and now has 2.' }],
    skipped: [{ reason: expect.stringContaining('its status is missing or not valid') }],
  });
  expect(await load(path.join(folder, 'posts'))).toMatchObject({ posts: 0, skipped: [{}, {}] });
  edit(path.join(folder, 'rubric-export.json'), '"version": 1', '"version": 2');
  await expect(load(folder)).rejects.toThrow('newer Rubric');
});

it('leaves nothing behind when it is cancelled or fails', async () => {
  await fillBlog();
  const [parent, cancel] = [scratchFolder(), new AbortController()];
  const task = { signal: cancel.signal, report: () => cancel.abort() };
  await expect(exportArticles(fixture.database, { folder: path.join(parent, 'a/b') }, task)).rejects.toThrow(
    'aborted',
  );
  await fixture.database.redis.set(fixture.database.keys.articleComments('c'), 'of the wrong type');
  fixture.allowFindings();
  await expect(save(parent)).rejects.toThrow('WRONGTYPE');
  expect(readdirSync(parent)).toEqual([]);
});

it('exports and imports from the command line, and never among other files', async () => {
  await fillBlog();
  const [folder, options] = [scratchSite({ 'notes.txt': 'Mine' }), { url: fixture.url }];
  expect(await rubric(['export', folder], options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('holds notes.txt'),
  });
  expect(existsSync(path.join(folder, 'posts'))).toBe(false);
  const inner = path.join(folder, 'blog');
  expect((await rubric(['export', inner], options)).stdout).toBe(
    `Exported 5 posts, 1 page, 1,102 comments and 1 image to ${inner}.\n`,
  );
  await empty();
  expect(await rubricJson(['import', inner], options)).toMatchObject({ created: 6, skipped: [] });
});
