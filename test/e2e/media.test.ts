import { expect, it } from 'vitest';
import { mediaOf } from '../../common/media';
import { readArticle } from '../../main/articles/read-articles';
import { listMediaNames, readStoredBytes } from '../../main/media/store';
import { expectAccessible } from '../support/accessibility';
import { putArticle } from '../support/articles';
import { encoded, fromPhone, putMedia, scene } from '../support/pictures';
import { DURABLE } from '../support/redis-server';
import { scratchFile } from '../support/scratch';
import { bodyOf, button, testServer, testWindow, untilMirrored } from './fixtures';

const PHOTO = fromPhone(encoded(scene(900, 600), 'jpg', { Q: 95 }), 'jpg');

it('takes a photo and a cover offline, drops a damaged one by name, and sends only clean pictures', async () => {
  const server = await testServer(DURABLE);
  await putArticle(server.database, { id: 'a', title: 'Harbour', status: 'draft', body: '<p>Boats</p>' });
  const first = await testWindow(server);
  await untilMirrored(first.page, 'boats', 1);
  await server.stop();
  await first.page.getByText('Harbour').click();
  await bodyOf(first.page).getByText('Boats').waitFor();

  await first.dropFiles(
    scratchFile('half.jpg', PHOTO.subarray(0, PHOTO.length / 2)),
    scratchFile('quay.jpg', PHOTO),
  );
  await first.page.getByText('“half.jpg” is damaged').waitFor();
  const widths = () =>
    bodyOf(first.page)
      .locator('img')
      .evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([900]);
  const chooser = first.page.waitForEvent('filechooser');
  await button(first.page, 'Choose…').click();
  await (
    await chooser
  ).setFiles(scratchFile('cover.webp', fromPhone(encoded(scene(300, 200), 'webp'), 'webp')));
  await first.page.getByLabel('Description of the cover').fill('Three colours');
  await first.close();

  await server.start();
  await testWindow({ url: server.url, dataFolder: first.dataFolder });
  await expect
    .poll(() => readArticle(server.database, 'a'))
    .toMatchObject({ cover: { alt: 'Three colours' } });
  const names = mediaOf(await readArticle(server.database, 'a'));
  expect(await listMediaNames(server.database)).toEqual(names.toSorted());
  for (const name of names)
    expect((await readStoredBytes(server.database, name)).includes('SECRET')).toBe(false);
});

it('shows where files are used, reuses one as a cover, and deletes the unused', async () => {
  const { url, database } = await testServer();
  const used = await putMedia(database, PHOTO, 'quay.jpg');
  await putMedia(database, Buffer.from('%PDF-1.7'), 'tides.pdf');
  await putArticle(database, {
    id: 'a',
    title: 'Harbour',
    status: 'draft',
    body: `<p><img src="/media/${used}"></p>`,
  });
  const { page, goTo } = await testWindow({ url });
  await goTo('Media');
  const files = page.getByRole('list', { name: 'Files' }).getByRole('button');
  await files.filter({ hasText: 'quay.jpg' }).click();
  await expect.poll(() => files.locator('img').evaluate((image) => image.naturalWidth)).toBe(480);
  await expectAccessible(page);

  await button(page, 'Delete unused…').click();
  await button(page, 'Delete 1 file').click();
  await expect.poll(() => listMediaNames(database)).toEqual([used]);

  await page.getByRole('complementary').getByRole('button', { name: 'Harbour' }).click();
  await button(page, 'Library…').click();
  await files.click();
  await expect.poll(() => readArticle(database, 'a')).toMatchObject({ cover: { src: `/media/${used}` } });
});
