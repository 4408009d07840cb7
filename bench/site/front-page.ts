import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { mediaPath } from '../../common/media';
import { openDatabase } from '../../main/redis/database';
import { putArticle } from '../../test/support/articles';
import { openBrowser } from '../../test/support/browser';
import { rubricJson } from '../../test/support/cli';
import { putMedia } from '../../test/support/pictures';
import { startRedis } from '../../test/support/redis-server';
import { serveRubric } from '../../test/support/site';
import { PHONE, PHOTOGRAPHS } from '../pictures';
import { withinLimit, type Row } from '../suite';

const POSTS_SHOWN = 10;

/** A first visit, until every picture of the page has loaded, also those far below the screen. */
async function visitOnPhone(url: string) {
  const { page, close } = await openBrowser();
  await (await page.context().newCDPSession(page)).send('Emulation.setDeviceMetricsOverride', PHONE);
  await page.goto(url);
  const measured = await page.evaluate(async () => {
    for (const image of document.images) image.loading = 'eager';
    await Promise.all([...document.images].map((image) => image.decode()));
    await new Promise(requestAnimationFrame);
    const observer = new PerformanceObserver(() => undefined);
    observer.observe({ type: 'layout-shift', buffered: true });
    const sizes = performance
      .getEntries()
      .map((entry) => (entry as PerformanceResourceTiming).transferSize || 0);
    return { bytes: sizes.reduce((sum, size) => sum + size, 0), shifts: observer.takeRecords().length };
  });
  await close();
  return measured;
}

async function addPhotoPosts(url: string): Promise<void> {
  const database = await openDatabase({ url });
  for (const file of readdirSync(PHOTOGRAPHS).slice(0, POSTS_SHOWN)) {
    const name = await putMedia(database, readFileSync(path.join(PHOTOGRAPHS, file)));
    await putArticle(database, {
      title: file,
      pinned: true,
      cover: { src: mediaPath(name), alt: '', caption: '' },
    });
  }
  await database.close();
}

export async function* frontPageOnPhone(): AsyncGenerator<Row> {
  const redis = await startRedis();
  await rubricJson(['sample'], redis);
  const site = await serveRubric(redis.url);
  try {
    const sample = await visitOnPhone(site.url);
    await addPhotoPosts(redis.url);
    const photos = await visitOnPhone(site.url);
    yield withinLimit("The sample's front page, on a phone", sample.bytes / 1000, 400, 'KB');
    yield withinLimit('The same with ten photographs as covers', photos.bytes / 1000, 400, 'KB');
    const shifts = sample.shifts + photos.shifts;
    yield {
      name: 'Layout shifts on both',
      measured: String(shifts),
      baseline: 'none',
      ratio: shifts === 0 ? 1 : 0,
      target: 1,
    };
  } finally {
    await site.stop();
    await redis.stop();
  }
}
