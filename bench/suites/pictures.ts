import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Random } from '../../common/seeded-random';
import { openDatabase } from '../../main/redis/database';
import { putArticle } from '../../test/support/articles';
import { openBrowser } from '../../test/support/browser';
import { encoded, putMedia, vips } from '../../test/support/pictures';
import { startRedis } from '../../test/support/redis-server';
import { scratchFolder } from '../../test/support/scratch';
import { serveRubric } from '../../test/support/site';
import { openWindow } from '../../test/support/window';
import { measureCommand } from '../measure-command';
import { PHONE, PHOTOGRAPHS } from '../pictures';
import { longestTask } from '../responsiveness';
import { median, withinLimit, type Row, type Suite } from '../suite';

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Twelve megapixels with real detail throughout: four of the six most detailed photographs, saved as a phone does. */
function makePhoto(random: Random): Buffer {
  const files = readdirSync(PHOTOGRAPHS).map((name) => readFileSync(path.join(PHOTOGRAPHS, name)));
  const detailed = files.sort((left, right) => right.length - left.length).slice(0, 6);
  const quarters = Array.from({ length: 4 }, () =>
    vips.Image.thumbnailBuffer(random.pick(detailed), 2016, { height: 1512, crop: 'centre' }),
  );
  return encoded(vips.Image.arrayjoin(quarters, { across: 2 }), 'jpg', { Q: 95 });
}

/** Other bytes for the same pixels, so that each copy is a new picture to Rubric. */
const copyOf = (photo: Buffer, number: number) => Buffer.concat([photo, Buffer.from(String(number))]);

async function* paste(url: string, photos: Buffer[]): AsyncGenerator<Row> {
  const window = await openWindow({ url });
  const { page } = window;
  await page.getByRole('button', { name: 'New article' }).first().click();
  const body = page.getByRole('textbox', { name: 'Body' });
  await body.click();
  const times: number[] = [];
  const files = await Promise.all(
    photos.map((photo, number) =>
      page.evaluateHandle(
        (base64) =>
          new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], 'photo.jpg'),
        copyOf(photo, number).toString('base64'),
      ),
    ),
  );
  const busy = await longestTask(window, 'Pasting and processing a photo', async () => {
    for (const file of files) {
      const time = await body.evaluate(async (editor, pasted) => {
        const start = performance.now();
        const before = new Set(editor.querySelectorAll('figure img'));
        const clipboardData = new DataTransfer();
        clipboardData.items.add(pasted);
        editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
        for (;;) {
          await new Promise(requestAnimationFrame);
          const images = [...editor.querySelectorAll<HTMLImageElement>('figure img')];
          const image = images.find((shown) => !before.has(shown));
          if (!image) continue;
          await image.decode();
          return performance.now() - start;
        }
      }, file);
      times.push(time);
      // The text is sent only once its pictures are processed.
      await page.getByText('Saved', { exact: true }).waitFor({ state: 'detached' });
      await page.getByText('Saved', { exact: true }).waitFor();
    }
  });
  await window.close();
  yield withinLimit('A pasted 12-megapixel photo shows', median(times), 300, 'ms');
  yield busy;
}

async function* postWithPhotos(url: string, photos: Buffer[]): AsyncGenerator<Row> {
  const database = await openDatabase({ url });
  const { redis, keys } = database;
  const names = await Promise.all(photos.map((photo) => putMedia(database, photo)));
  const body = names.map((name) => `<figure><img src="/media/${name}" alt=""></figure>`).join('\n');
  await putArticle(database, { slug: 'photos', body });
  const used = names.flatMap((name) => [keys.media(name), keys.mediaForms(name)]);
  const inRedis = sum(
    (await Promise.all(used.map((key) => redis.memory('USAGE', key, 'SAMPLES', 0)))).map(Number),
  );
  await database.close();

  const site = await serveRubric(url);
  const { page, close } = await openBrowser();
  await (await page.context().newCDPSession(page)).send('Emulation.setDeviceMetricsOverride', PHONE);
  await page.goto(`${site.url}/posts/photos`);
  const loaded = await page.evaluate(async () => {
    await Promise.all([...document.images].map((image) => image.decode()));
    return performance.getEntries().map((entry) => (entry as PerformanceResourceTiming).transferSize || 0);
  });
  await Promise.all([close(), site.stop()]);

  const original = sum(photos.map(({ length }) => length));
  const share = (name: string, bytes: number, target: number): Row => ({
    name,
    measured: megabytes(bytes),
    baseline: `the photos as added, ${megabytes(original)}`,
    ratio: original / bytes,
    target,
  });
  yield share('A post with three photos, on a phone', sum(loaded), 15);
  yield share('The same photos in Redis', inRedis, 3);
}

async function* importPhotos(url: string, photos: Buffer[], count: number): AsyncGenerator<Row> {
  const folder = scratchFolder();
  for (let number = 0; number < count; number++) {
    writeFileSync(
      path.join(folder, `${number}.jpg`),
      copyOf(photos[number % photos.length] as Buffer, -number - 1),
    );
    writeFileSync(path.join(folder, `post-${number}.md`), `![](${number}.jpg)`);
  }
  const { result, time, cpuMs, megabytes: peak } = await measureCommand({ url }, 'import', folder);
  if (result.images !== count) throw new Error(`Only ${String(result.images)} of ${count} photos came in.`);
  yield withinLimit(`Importing ${count} photos: peak memory`, peak, 700, 'MB');
  yield {
    name: `Importing ${count} photos: cores in use`,
    measured: `${(time / 1000).toFixed(0)} s`,
    baseline: `processor time ${(cpuMs / 1000).toFixed(0)} s`,
    ratio: cpuMs / time,
  };
}

export const suite: Suite = async function* ({ scale, random }) {
  const photos = Array.from({ length: 3 }, () => makePhoto(random));
  const server = await startRedis();
  try {
    if (scale === 1) {
      yield* postWithPhotos(server.url, photos);
      yield* paste(server.url, photos);
    }
    // Two thousand photos would take half an hour, and memory is flat from the first few on.
    if (scale <= 1) yield* importPhotos(server.url, photos, 200 * scale);
  } finally {
    await server.stop();
  }
};
