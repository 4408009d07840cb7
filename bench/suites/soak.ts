import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { SCREENS } from '../../common/commands';
import type { Random } from '../../common/seeded-random';
import { sampleAddress } from '../../main/links/sample';
import { rubricJson } from '../../test/support/cli';
import { startRedis } from '../../test/support/redis-server';
import { BROWSER, serveRubric, visit } from '../../test/support/site';
import { openWindow, type TestWindow } from '../../test/support/window';
import { median, type Row, type Suite } from '../suite';

const MINUTES = 10;
/** Heaps and caches take this long to reach their working size. */
const WARM_UP_MINUTES = 3;
const MOST_GROWTH = 1.1;

/** One round of a busy day: every screen, a query, and an edit. */
async function useWindow({ page, goTo }: TestWindow, random: Random) {
  for (const { label } of Object.values(SCREENS)) {
    await goTo(label);
    await sleep(400);
  }
  await goTo('Articles');
  await page.getByLabel('Tag expression').fill(random.pick(['movie', 'food OR music', 'NOT code']));
  await page.getByLabel('Tag expression').blur();
  await page.getByRole('row').nth(random.integer(1, 5)).click();
  await page.getByRole('textbox', { name: 'Body' }).pressSequentially('More words. ');
}

function flatness(name: string, samples: { minute: number; megabytes: number }[]): Row {
  const around = (from: number) =>
    median(
      samples.filter(({ minute }) => minute >= from && minute < from + 2).map(({ megabytes }) => megabytes),
    );
  const early = around(WARM_UP_MINUTES);
  const late = around(MINUTES - 2);
  return {
    name: `${name}: memory at the end of ${MINUTES} minutes`,
    measured: `${Math.round(late)} MB`,
    baseline: `after warming up ${Math.round(early)} MB + 10%`,
    ratio: (early * MOST_GROWTH) / late,
    target: 1,
  };
}

export const suite: Suite = async function* ({ scale, quick, random }) {
  if (scale !== 1 || quick) return;
  const server = await startRedis();
  await rubricJson(['sample'], server);
  const list = <Item>(...args: string[]) =>
    rubricJson<{ items: Item[] }>([...args, '--limit', '200'], server);
  const paths = [
    ...(await list<{ url: string }>('articles')).items.map(({ url }) => url),
    ...(await list<{ code: string }>('links', 'list')).items.map(({ code }) => `/${code}`),
  ];
  const site = await serveRubric(server.url, ['--trust-proxy', '127.0.0.1']);
  const window = await openWindow(server);

  const start = performance.now();
  const minute = () => (performance.now() - start) / 60_000;
  const repeatedly = async (work: () => Promise<unknown>) => {
    while (minute() < MINUTES) await work();
  };
  const request = () =>
    visit(site.url + random.pick(paths), {
      headers: { 'user-agent': BROWSER, 'x-forwarded-for': sampleAddress(random) },
    });
  const samples: { minute: number; serve: number; window: number }[] = [];
  async function sample() {
    const processes = await window.app.evaluate(({ app }) =>
      app.getAppMetrics().map(({ memory }) => memory.workingSetSize),
    );
    const serve = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(site.pid)]));
    samples.push({
      minute: minute(),
      serve: serve / 1024,
      window: processes.reduce((sum, size) => sum + size) / 1024,
    });
    await sleep(5000);
  }

  try {
    await Promise.all([
      repeatedly(() => Promise.all([sleep(100), ...Array.from({ length: 20 }, request)])),
      repeatedly(() => useWindow(window, random)),
      repeatedly(sample),
    ]);
    yield flatness(
      'rubric serve',
      samples.map(({ minute, serve }) => ({ minute, megabytes: serve })),
    );
    yield flatness(
      'Window, all processes',
      samples.map(({ minute, window }) => ({ minute, megabytes: window })),
    );
  } finally {
    await Promise.all([window.close(), site.stop()]);
    await server.stop();
  }
};
