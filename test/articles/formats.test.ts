import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { BLANK_ARTICLE } from '../../common/article';
import { DEFAULT_QUERY } from '../../common/article-query';
import { flag, group } from '../../common/field-types';
import { deleteArticles } from '../../main/articles/delete-articles';
import { readArticleFile } from '../../main/articles/export/article-file';
import { headerFaults } from '../../main/articles/header';
import { fieldsDigest } from '../../main/articles/import/digests';
import { readArticle } from '../../main/articles/read-articles';
import { readRevisions } from '../../main/articles/revisions';
import { versionOf } from '../../main/articles/version';
import { fileNameOf } from '../../main/offline/drafts';
import { openDesk } from '../offline/desk';
import { putArticle, titlesOf } from '../support/articles';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const put = (fields) => putArticle(fixture.database, { id: 'x', ...fields });
const headerKey = () => fixture.database.keys.articleHeader('x');
const serverFolder = ({ dataFolder }) =>
  path.join(dataFolder, 'servers', readdirSync(path.join(dataFolder, 'servers'))[0]);

it('gives an article the digest and the version that release 0.1.0 gave it', () => {
  const fields = { ...BLANK_ARTICLE, title: 'Tea', date: 5, tags: ['a'], body: '<p>Hot</p>' };
  expect(fieldsDigest(fields)).toBe('nb2AZK-jB215');
  expect(versionOf(['Tea', '5', '/tea'], '<p>Hot</p>')).toBe('af7f25492506a47ee2ce275dd5e7910ca6ee87e4');
});

it('stores a flag, and a group of texts in one spelling that outlasts new parts', () => {
  const pinned = flag({ label: 'pin' });
  expect([pinned.toText(true), 'false', 'yes'].map(pinned.fromText)).toEqual([true, false, undefined]);
  const cover = group(['src', 'alt'], { label: 'cover', limit: 100 });
  const widened = group(['src', 'alt', 'credit'], { label: 'cover', limit: 100 });
  const stored = cover.toText({ alt: 'Tea', src: '/a.png' });
  expect(widened.fromText(stored)).toEqual({ src: '/a.png', alt: 'Tea', credit: '' });
  expect(widened.toText(widened.fromText(stored))).toBe(stored);
  expect(cover.fromText('/a.png')).toBeUndefined();
});

it.each([
  [{ title: 'T', date: '5', url: '/t', tags: 'their own, way' }, []],
  [{ title: '', date: '0', url: '', status: 'draft', format: '1' }, []],
  [{ title: 'T', date: 'banana', url: '/t' }, ['date']],
  [{ date: '5' }, ['title', 'url']],
  [{ title: 'T', date: '5', url: '' }, ['url']],
  [{ title: 'T', date: '5', url: '/t', format: '1', tags: '[', aliases: '{' }, ['tags', 'aliases']],
  [{ date: 'soon', format: '2' }, ['format']],
])('names what is wrong with the header %j', (raw, fields) => {
  expect(headerFaults(raw).map(({ field }) => field)).toEqual(fields);
});

it('lists an article from a newer Rubric, and neither changes nor deletes it', async () => {
  const { redis } = fixture.database;
  await put({ title: 'Later', status: 'trash' });
  await redis.hset(headerKey(), 'format', 2);
  const stored = await redis.hgetall(headerKey());
  expect(await titlesOf(fixture.database, { status: 'trash' })).toEqual(['Later']);
  await expect(put({ title: 'Changed' })).rejects.toThrow('newer Rubric');
  await expect(deleteArticles(fixture.database, ['x'])).rejects.toThrow('newer Rubric');
  expect(await redis.hgetall(headerKey())).toEqual(stored);
  await redis.hset(headerKey(), 'format', 1);
});

it("does not turn another program's word for a draft into `published` by changing a tag", async () => {
  const { redis } = fixture.database;
  await put({ title: 'Theirs' });
  await redis.hset(headerKey(), 'status', 'pending');
  await put({ tags: ['news'] });
  expect(await redis.hget(headerKey(), 'status')).toBe('pending');
  await redis.hset(headerKey(), 'status', 'published');
});

it('shows the history around a revision that cannot be read', async () => {
  const { redis, keys } = fixture.database;
  await put({ title: 'First' });
  await put({ title: 'Second' });
  await redis.lpush(keys.articleRevisions('x'), '{"title', '{"format":2}');
  expect(await readRevisions(fixture.database, 'x')).toMatchObject([
    { problem: 'newer' },
    { problem: 'damaged' },
    { title: 'First' },
  ]);
  await redis.del(keys.articleRevisions('x'));
});

it("leaves a newer Rubric's draft as it is, until it is discarded", async () => {
  await put({ status: 'draft' });
  const desk = await openDesk(fixture.url);
  await desk.fillMirror();
  const file = path.join(serverFolder(desk), 'drafts', fileNameOf('x'));
  mkdirSync(path.dirname(file));
  writeFileSync(file, '{"format":99}');
  await desk.restart();
  await expect(desk.edit('x', { title: 'Over it' })).rejects.toThrow('newer Rubric');
  await expect(desk.workspace.change('x', { action: 'trash' })).rejects.toThrow('newer Rubric');
  expect(readFileSync(file, 'utf8')).toBe('{"format":99}');
  expect(await desk.workspace.drafts.damaged()).toMatchObject([{ newer: true }]);

  await desk.workspace.drafts.discardDamaged(fileNameOf('x'));
  await desk.edit('x', { title: 'Over it' });
  await desk.sync();
  expect((await readArticle(fixture.database, 'x')).title).toBe('Over it');
});

it('passes over lines of the mirror that are not entries, and fetches their articles again', async () => {
  await put({ title: 'Kept' });
  const desk = await openDesk(fixture.url);
  await desk.fillMirror();
  await desk.restart();
  const lines = ['null', '{"entry":{"header":{"id":"x"}}}', '{"entry'];
  writeFileSync(path.join(serverFolder(desk), 'mirror-1', 'entries.ndjson'), lines.join('\n'));
  await desk.restart();
  expect(await desk.workspace.entries()).toEqual([]);
  await desk.fillMirror();
  expect(await desk.workspace.entries()).toMatchObject([{ header: { title: 'Kept' } }]);
});

it('sets a damaged file of saved queries apart, and never rewrites a newer one', async () => {
  const desk = await openDesk(fixture.url);
  await desk.fillMirror();
  const { queries } = desk.workspace;
  const file = path.join(serverFolder(desk), 'queries.json');
  writeFileSync(file, '{"format":2}');
  await expect(queries.set('All', DEFAULT_QUERY)).rejects.toThrow('newer Rubric');
  writeFileSync(file, '{"queries');
  await expect(queries.list()).rejects.toThrow('queries.json');
  await queries.set('All', DEFAULT_QUERY);
  expect(await queries.list()).toMatchObject([{ name: 'All' }]);
  expect(readdirSync(serverFolder(desk))).toContainEqual(expect.stringMatching(/^queries.*damaged$/));
});

it('refuses an exported file from a newer Rubric by saying so', () => {
  expect(() => readArticleFile(Buffer.from('---\nrubric: 2\nid: "x"\n---\n'))).toThrow('newer Rubric');
});
