import path from 'node:path';
import { expect, it } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { deleteArticles } from '../../main/articles/delete-articles';
import { exportArticles } from '../../main/articles/export/export-articles';
import { unattended } from '../../main/task';
import { putArticle, titlesOf } from '../support/articles';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchFolder } from '../support/scratch';
import { wxrFile } from '../support/wxr';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const exportTo = async (folder, beside = false) =>
  (await exportArticles(fixture.database, { folder, beside }, unattended)).folder;
const onEveryShard = (...words) =>
  Promise.all(fixture.database.shards().map((shard) => shard.call(words[0], ...words.slice(1))));

it.each(['WordPress', 'a Rubric export'])(
  'leaves deleted what was deleted for good, until asked, when %s is imported again',
  async (source) => {
    const file = wxrFile([{ id: 1 }, { id: 2 }]);
    await load(file);
    const given = source === 'WordPress' ? file : await exportTo(scratchFolder());
    const { id } = await at('/?p=1');
    await putArticle(fixture.database, { id, status: 'trash' });
    await deleteArticles(fixture.database, [id]);

    const { stdout } = await rubric(['import', given], { url: fixture.url });
    expect(stdout).toMatch(/0 created.*deleted for good.*--restore-deleted/s);
    expect(await titlesOf(fixture.database)).toEqual(['Post 2']);
    expect(await rubricJson(['import', given, '--restore-deleted'], { url: fixture.url })).toMatchObject({
      created: 1,
      deleted: 0,
    });
  },
);

it('adds new comments, but not one that a moderator has deleted', async () => {
  const withComments = (...ids) =>
    wxrFile([
      {
        id: 1,
        more: ids.map((id) => `<wp:comment><wp:comment_id>${id}</wp:comment_id></wp:comment>`).join(''),
      },
    ]);
  await load(withComments(1));
  const { id } = await at('/?p=1');
  const { redis, keys } = fixture.database;
  await Promise.all([redis.del(keys.articleComments(id)), redis.del(keys.articlePendingComments())]);
  await load(withComments(1, 2));
  expect(await readComments(fixture.database, id)).toMatchObject([{ id: 'wp-2' }]);
});

it('unpublishes what is no longer public at its source, and names what an edit keeps published', async () => {
  await load(wxrFile([{ id: 1 }, { id: 2 }]));
  await putArticle(fixture.database, { id: (await at('/?p=2')).id, body: 'Mine' });
  const { skipped } = await load(wxrFile([1, 2].map((id) => ({ id, status: 'private' }))));
  expect(skipped).toEqual([{ item: 'post 2 "Post 2"', reason: expect.stringContaining('stays published') }]);
  expect(await titlesOf(fixture.database)).toEqual(['Post 2']);
});

it('gives back a body that the server has lost', async () => {
  const file = wxrFile([{ id: 1 }]);
  await load(file);
  await fixture.database.redis.del((await at('/?p=1')).contentKey);
  await load(file);
  expect(await at('/?p=1')).toMatchObject({ status: 'published', body: '<p>Text 1</p>' });
});

it('exports twice side by side, never into an export, and imports the newer one', async () => {
  const folder = scratchFolder();
  await putArticle(fixture.database, { id: 'a', title: 'Old' });
  const first = await exportTo(folder, true);
  await putArticle(fixture.database, { id: 'a', title: 'New' });
  expect(path.dirname(await exportTo(folder, true))).toBe(path.dirname(first));
  await expect(exportTo(first, true)).rejects.toThrow('is an earlier export');

  await onEveryShard('flushall');
  expect((await load(folder)).skipped).toEqual([
    { item: path.join(first, 'rubric-export.json'), reason: expect.stringContaining('older export') },
  ]);
  expect(await titlesOf(fixture.database)).toEqual(['New']);
});

it('imports the newer export when one stands inside the other, unless it is given the older manifest', async () => {
  await putArticle(fixture.database, { id: 'a', title: 'Old' });
  const outer = await exportTo(scratchFolder());
  await putArticle(fixture.database, { id: 'a', title: 'New' });
  await exportTo(path.join(outer, 'rubric-2025-01-01'));
  for (const [given, title] of [
    [outer, 'New'],
    [path.join(outer, 'rubric-export.json'), 'Old'],
  ]) {
    await onEveryShard('flushall');
    await load(given);
    expect(await titlesOf(fixture.database)).toEqual([title]);
  }
});

it('stops before a server that evicts keys is full, and goes on once there is room', async () => {
  const figures = async (name) =>
    (await onEveryShard('info')).map((info) => Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)[1]));
  const file = wxrFile(
    Array.from({ length: 300 }, (_, id) => ({ id: id + 1, body: 'word '.repeat(12_000) })),
  );
  const shards = fixture.database.shards().length;
  const limit = Math.max(...(await figures('used_memory'))) + Math.round(9e6 / shards);
  await onEveryShard('config', 'set', 'maxmemory-policy', 'allkeys-lru');
  await onEveryShard('config', 'set', 'maxmemory', limit);

  await expect(load(file)).rejects.toThrow('does not fit');
  expect(Math.max(...(await figures('evicted_keys')))).toBe(0);
  await onEveryShard('config', 'set', 'maxmemory', 0);
  const { created, unchanged } = await load(file);
  expect(created + unchanged).toBe(300);
});
