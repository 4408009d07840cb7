import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { nameMedia } from '../../main/media/identify';
import { readStoredBytes } from '../../main/media/store';
import { openDesk } from '../offline/desk';
import { putArticle } from '../support/articles';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { encoded, fromPhone, putMedia, scene } from '../support/pictures';
import { scratchFolder } from '../support/scratch';

const fixture = useDatabase();
const image = (name) => `<img src="/media/${name}">`;

it('lists where each file is used, and deletes only what nothing uses', async () => {
  const { database, url } = fixture;
  const names = [];
  for (const [index, label] of ['shown', 'replaced', 'unsent', 'spare'].entries())
    names.push(await putMedia(database, encoded(scene(10 + index, 8), 'png'), `${label}.png`));
  const [shown, replaced, unsent, spare] = names;
  await putArticle(database, { id: 'a', title: 'Harbour', body: image(replaced) });
  await putArticle(database, { id: 'a', body: '', cover: { src: `/media/${shown}`, alt: '', caption: '' } });
  const computer = await openDesk(url);
  await computer.edit('b', { title: 'Offline', body: image(unsent) });
  const options = { url, dataFolder: computer.dataFolder };

  const { items } = await rubricJson(['media'], options);
  expect(names.map((name) => items.find((item) => item.name === name))).toMatchObject([
    { fileName: 'shown.png', width: 10, height: 8, usedIn: [{ kind: 'article', id: 'a', title: 'Harbour' }] },
    { usedIn: [{ kind: 'revision', id: 'a' }] },
    { usedIn: [{ kind: 'unsent', title: 'Offline' }] },
    { usedIn: [] },
  ]);
  expect((await rubricJson(['media', '--search', 'HARB'], options)).items).toHaveLength(2);
  expect(await rubric(['media', 'delete', spare, replaced], options)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      'replaced.png is used in the history of “Harbour”, so nothing was deleted.',
    ),
  });
  expect((await rubric(['media', 'delete', '--unused'], options)).status).toBe(2);
  expect(await rubricJson(['media', 'delete', '--unused', '--yes'], options)).toMatchObject({
    items: [{ name: spare }],
    deleted: 1,
  });
  expect(await database.redis.exists(database.keys.mediaForms(spare))).toBe(0);
});

it('cleans imported pictures, names a damaged one, and carries all files through an export unchanged', async () => {
  const { database } = fixture;
  const folder = scratchFolder();
  const photo = fromPhone(encoded(scene(700, 100), 'jpg', { Q: 95 }), 'jpg');
  writeFileSync(path.join(folder, 'quay.jpg'), photo);
  writeFileSync(path.join(folder, 'half.jpg'), photo.subarray(0, photo.length / 2));
  writeFileSync(
    path.join(folder, 'post.md'),
    '---\ntitle: Quay\ndate: 2024-05-01\n---\n![](quay.jpg) ![](half.jpg)',
  );
  expect(await rubricJson(['import', folder], fixture)).toMatchObject({
    images: 1,
    notices: [{ reason: expect.stringContaining('“half.jpg” is damaged') }],
  });
  await putMedia(database, Buffer.from('%PDF-1.7'), 'Tides.pdf');
  async function stored() {
    const { items } = await rubricJson(['media'], fixture);
    const read = async ({ name, fileName }) => [
      fileName,
      name,
      (await readStoredBytes(database, name)).toString('latin1'),
    ];
    return (await Promise.all(items.map(read))).sort();
  }
  const before = await stored();
  expect(before.map(([fileName]) => fileName)).toEqual(['Tides.pdf', 'quay.jpg']);
  expect(before.join()).not.toContain('SECRET');

  const exported = scratchFolder();
  await rubricJson(['export', exported], fixture);
  expect(readdirSync(path.join(exported, 'media'))).toHaveLength(2);
  await Promise.all(database.shards().map((shard) => shard.flushall()));
  await rubricJson(['import', exported], fixture);
  expect(await stored()).toEqual(before);
});

it('brings back from an export a picture that 0.1.0 took, though it is cut short', async () => {
  const { database } = fixture;
  const cutShort = fromPhone(encoded(scene(200, 100), 'jpg'), 'jpg').subarray(0, -200);
  const name = nameMedia(cutShort);
  await database.redis.set(database.keys.media(name), cutShort);
  const exported = scratchFolder();
  await rubricJson(['export', exported], fixture);
  await database.redis.del(database.keys.media(name));
  expect(await rubricJson(['import', exported], fixture)).toMatchObject({ images: 1, notices: [] });
  expect((await readStoredBytes(database, name)).includes('SECRET')).toBe(false);
});
