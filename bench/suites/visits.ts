import { appendFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { addDays, lastDays, utcDay } from '../../common/days';
import { openDatabase, type Database } from '../../main/redis/database';
import type { Increments } from '../../main/redis/increments';
import { startCounter } from '../../main/redis/counter';
import { registerSite, siteCollection } from '../../main/traffic/sites';
import { remembered } from '../../main/visitors/remembered';
import { additionsTo, DAY_FIELDS } from '../../main/visits/days';
import { visitReport } from '../../main/visits/report';
import { joinFields } from '../../main/visits/rows';
import { startRedis, type TestServer } from '../../test/support/redis-server';
import { scratchFile } from '../../test/support/scratch';
import { openWindow } from '../../test/support/window';
import { openDuckDb } from '../peers';
import { slowestCommand } from '../slowlog';
import { median, milliseconds, race, withinLimit, type Row, type Run, type Suite } from '../suite';

const SITE = 'busy';
const DAYS = 30;
const FIELDS = ['page', 'source', 'medium', 'campaign', 'country', 'browser', 'device'] as const;
/** The second most frequent source, with about a tenth of the views. */
const SOURCE = 'source1.example';

const named = (count: number, name: (rank: number) => string) =>
  Array.from({ length: count }, (_, rank) => name(rank));

const asColumn = remembered(1_000_000, (fields) => joinFields(...fields.split(',')));

/** Stores a month of views up to today, and writes the same to a CSV file. */
async function addViews(database: Database, { random }: Run, views: number, file: string) {
  const collection = siteCollection(database.keys, await registerSite(database, SITE));
  const page = random.zipf(named(5000, (rank) => `/articles/story-number-${rank}/`));
  const origin = random.zipf(
    named(200, (rank) => [`source${rank}.example`, `medium${rank % 4}`, `campaign${rank % 20}`].join()),
  );
  const country = random.zipf([
    'US',
    'DE',
    'JP',
    'GB',
    'FR',
    'IN',
    'BR',
    'CA',
    'NL',
    'ES',
    'IT',
    'PL',
    'SE',
    'KR',
    'AU',
  ]);
  const agent = random.zipf([
    'Chrome,Phone',
    'Chrome,Desktop',
    'Safari,Phone',
    'Firefox,Desktop',
    'Safari,Tablet',
  ]);
  const outcome = joinFields('view', '200');
  const counter = startCounter(database);
  const { from } = lastDays(DAYS, utcDay(Date.now()));

  for (let hour = 0; hour < 24 * DAYS; hour++) {
    const day = addDays(from, Math.floor(hour / 24));
    const lines: string[] = [];
    const addHour = (increments: Increments) => {
      const additions = additionsTo(increments, collection, day);
      additions.fields.set(DAY_FIELDS.window(day, 'UTC'), '1');
      while (lines.length < views / (24 * DAYS)) {
        const minute = 60 * (hour % 24) + 15 * random.integer(0, 3);
        const view = { place: page(), origin: origin(), reader: `${country()},${agent()}` };
        additions.addRow(minute, {
          ...view,
          origin: asColumn(view.origin),
          reader: asColumn(view.reader),
          outcome,
        });
        lines.push(`${Date.parse(day) / 1000 + 60 * minute},${view.place},${view.origin},${view.reader}\n`);
      }
    };
    counter.count(SITE, addHour);
    appendFileSync(file, lines.join(''));
    await counter.flush();
  }
}

async function* againstDuckDb(database: Database, file: string, name: string): AsyncGenerator<Row> {
  const duckDb = await openDuckDb();
  try {
    const columns = ['time', ...FIELDS].map((field) => `'${field}'`).join();
    await duckDb.query(
      `CREATE TABLE texts AS FROM read_csv('${file}', header = false, names = [${columns}])`,
    );
    // Enumerations are DuckDB's dictionaries, and its fastest way to group.
    for (const field of FIELDS)
      await duckDb.query(`CREATE TYPE ${field}_values AS ENUM (SELECT DISTINCT ${field} FROM texts)`);
    const typed = FIELDS.map((field) => `${field}::${field}_values AS ${field}`).join();
    await duckDb.query(
      `CREATE TABLE views AS SELECT time::INTEGER AS time, ${typed} FROM texts; DROP TABLE texts`,
    );

    for (const [field, value] of Object.entries({ source: SOURCE, device: 'Phone' })) {
      const ours = () => visitReport(database, { site: SITE, range: 'month', filter: { [field]: [value] } });
      const sets = ['day', ...FIELDS].map((by) => `(${by})`).join();
      const theirs = () =>
        duckDb.query(
          `SELECT count(*), time // 86400 AS day, ${FIELDS.join()} FROM views
           WHERE ${field} = '${value}'::${field}_values GROUP BY GROUPING SETS (${sets})`,
        );
      const total = (await theirs()).reduce(
        (sum, [count, day]) => sum + (day === null ? 0 : Number(count)),
        0,
      );
      if ((await ours()).total !== total) throw new Error('The reports differ.');
      const times = await race(9, { ours, theirs });
      yield {
        name: `A dashboard of ${name}, filtered by ${field}`,
        measured: milliseconds(times.ours),
        baseline: `DuckDB ${milliseconds(times.theirs)}`,
        ratio: times.theirs / times.ours,
        target: 2,
      };
    }
  } finally {
    duckDb.close();
  }
}

/** From a click on a source until the other sources have gone from the screen, and the charts are drawn anew. */
async function clickToPaint(server: TestServer, name: string): Promise<Row> {
  const window = await openWindow(server);
  const { page } = window;
  try {
    await window.goTo('Traffic');
    await page.getByLabel('Period', { exact: true }).selectOption('month');
    const sources = page.getByRole('table', { name: 'Views by source' });
    const times: number[] = [];
    for (let rank = 1; rank <= 5; rank++) {
      await page.locator('[aria-busy=false]').getByText('source0.example', { exact: true }).first().waitFor();
      // The dashboard's own animations end first.
      await sleep(1500);
      const row = sources.getByText(`source${rank}.example`, { exact: true });
      times.push(
        await row.evaluate(async (element: HTMLElement) => {
          const start = performance.now();
          element.click();
          while (document.body.textContent.includes('source0.example'))
            await new Promise(requestAnimationFrame);
          // Charts take their new figures in the next frame, and draw them in the one after.
          for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
          return performance.now() - start;
        }),
      );
      await page.getByRole('button', { name: /^Remove/ }).click();
    }
    return withinLimit(`Window: ${name}, from a click on a source to paint`, median(times), 250, 'ms');
  } finally {
    await window.close();
  }
}

export const suite: Suite = async function* (run) {
  // Ten times as many would not fit a site's budget.
  const views = 10_000_000 * Math.min(run.scale, 2);
  const name = `${views.toLocaleString('en')} views`;
  const file = scratchFile('views.csv', '');
  const server = await startRedis();
  const database = await openDatabase({ url: server.url });
  try {
    await addViews(database, run, views, file);
    yield await slowestCommand(server, `Reading ${name}`, () =>
      visitReport(database, { site: SITE, range: 'month' }),
    );
    yield* againstDuckDb(database, file, name);
    yield await clickToPaint(server, name);
  } finally {
    rmSync(file);
    await database.close();
    await server.stop();
  }
};
