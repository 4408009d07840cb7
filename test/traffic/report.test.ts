import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../common/seeded-random';
import { openDatabase } from '../../main/redis/database';
import type { Range } from '../../main/traffic/ranges';
import { startRecorder } from '../../main/traffic/recorder';
import { trafficReport } from '../../main/traffic/report';
import type { Request } from '../../main/traffic/request';
import { addSampleTraffic } from '../../main/traffic/sample';
import { listSites } from '../../main/traffic/site-list';
import { topPages } from '../../main/traffic/top-pages';
import { windowAt } from '../../main/traffic/windows';
import { visitReport } from '../../main/visits/report';
import { nowInSeconds } from '../../common/days';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { asLog, FIREFOX, logLine, MAY_17 } from '../support/log-lines';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase();
const now = nowInSeconds();
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const site = 'example.org';
const report = (range: Range, database = fixture.database) =>
  trafficReport(database, { site, range, limit: 10 }, now);

async function record(...requests: Partial<Request>[]) {
  const recorder = await startRecorder(fixture.database, site);
  const view = { time: now, method: 'GET', target: '/', status: 200, client: '8.8.8.8', agent: FIREFOX };
  for (const request of requests) recorder.record({ ...view, ...request });
  await recorder.close();
}

describe('the report', () => {
  test.each([
    ['hour', 1, 2],
    ['day', 3, 1],
    ['week', 5, 1],
    ['month', 6, 1],
  ] as const)('of the last %s has %i views, and %i in the period before', async (range, count, before) => {
    const ages = [59 * MINUTE, 60 * MINUTE, 119 * MINUTE, 25 * HOUR, 6 * DAY, 7 * DAY, 30 * DAY];
    await record(...ages.map((age) => ({ time: now - age })));
    const { pages, totals, overTime } = await report(range);
    expect(pages).toEqual([{ name: '/', count, before }]);
    expect([totals.views, overTime.views.reduce((sum, views) => sum + views)]).toEqual([count, count]);
    const series = await visitReport(fixture.database, { site, filter: { page: ['/'] }, range }, now);
    expect(series).toMatchObject({ total: count, before, counts: overTime.views });
  });

  test('counts one visitor on two days once', async () => {
    await record({}, { time: now - DAY, client: '::ffff:8.8.8.8' }, { client: '9.9.9.9' });
    const { totals, overTime } = await report('week');
    expect(totals.visitors).toBe(2);
    expect(overTime.visitors.slice(-2)).toEqual([1, 2]);
  });

  test("breaks requests down, and leaves the site's own pages out of the referrers", async () => {
    await record(
      { referrer: 'https://news.example.net/item?id=1' },
      { referrer: 'https://www.example.org/' },
      { referrer: 'https://shop.example.com/', host: 'shop.example.com:443' },
      { target: '/gone?x', status: 404 },
      { agent: 'curl/8.5.0' },
      { prefetch: true },
    );
    const found = await report('day');
    expect(found).toMatchObject({
      totals: { requests: 6, views: 3, bots: 1, visitors: 1 },
      referrers: [{ name: 'news.example.net', count: 1 }],
      missing: [{ name: '/gone', count: 1 }],
      statuses: [
        { name: '200', count: 5 },
        { name: '404', count: 1 },
      ],
      countries: [{ name: 'US', count: 3 }],
      browsers: [{ name: 'Firefox', count: 3 }],
    });
    expect(found.rate.values.at(-1)).toBe(6);
  });

  test('draws a single day by the hour, also when its hourly windows are gone', async () => {
    await record({ time: Date.UTC(2015, 4, 17, 9) / 1000 });
    const { redis, keys } = fixture.database;
    await redis.del(keys.trafficHourly(site, '2015:05:17:09'));
    expect((await report(MAY_17)).overTime.views.indexOf(1)).toBe(9);
  });

  test('works on a read-only connection', async () => {
    await record({});
    const database = await openDatabase({ url: fixture.url, readOnly: true });
    expect((await report('month', database).finally(database.close)).totals.visitors).toBe(1);
  });
});

test('windows written by hand are listed, ranked and added up', async () => {
  fixture.allowFindings();
  const { redis, keys } = fixture.database;
  const hour = windowAt('hour', now).stamp;
  const many = Array.from({ length: 2500 }, (_, n) => [1, `/${n}`]).flat();
  await redis.zadd(keys.trafficDaily(site, hour.slice(0, 10)), 7, '/a', 5, '/b', ...many);
  await redis.zadd(keys.trafficHourly(site, hour), 2, '/b');
  expect(await listSites(fixture.database)).toMatchObject([{ name: site, timeZone: 'UTC' }]);
  expect((await report('week')).totals.views).toBe(2512);
  for (const range of ['hour', 'day'] as const)
    expect(await report(range)).toMatchObject({ totals: { views: 2 }, pages: [{ name: '/b', count: 2 }] });
});

test('the sample fills 30 days, and the top pages equal those of ZUNIONSTORE', async () => {
  const { database } = fixture;
  await addSampleTraffic(
    database,
    seededRandom(1),
    Array.from({ length: 300 }, (_, n) => `/${n}`),
    site,
  );
  const { overTime } = await report('month');
  expect(overTime.views.slice(0, -1).every((views) => views > 500)).toBe(true);

  const days = overTime.starts.map((start) =>
    database.keys.trafficDaily(site, windowAt('hour', start).stamp.slice(0, 10)),
  );
  const union = database.keys.trafficDaily(site, 'union');
  await database.redis.zunionstore(union, days.length, ...days);
  const top = await topPages(database, { site, range: 'month', limit: 200 }, now);
  expect(top.flatMap(({ path, views }) => [path, String(views)])).toEqual(
    await database.redis.zrevrange(union, 0, 199, 'WITHSCORES'),
  );
});

describe('the command line', () => {
  const log = () =>
    scratchFile('access.log', asLog([logLine('/a'), 'noise', logLine('=1+1', { status: 404 })]));
  const dates = ['--site', site, '--from', '2015-05-17', '--to', '2015-05-17'];

  test('imports, ranks and exports', async () => {
    const { status, stdout, stderr } = await rubric(['ingest', log(), '--site', site], fixture);
    expect([status, stderr]).toEqual([0, 'access.log, line 2: The line is in no known layout.\n']);
    expect(stdout).toContain('Recorded 2 requests, with 1 page view.');
    expect(await rubricJson(['top', ...dates], fixture)).toEqual({ items: [{ path: '/a', views: 1 }] });
    const file = scratchFile('traffic.csv', '');
    await rubricJson(['traffic', 'export', file, ...dates], fixture);
    expect(readFileSync(file, 'utf8').split('\r\n')).toEqual(
      expect.arrayContaining(['Page,/a,1,0', "Not found,'=1+1,1,"]),
    );
  });

  test("changes one of a site's settings and keeps the others", async () => {
    await rubricJson(['traffic', 'set', '--site', site, '--time-zone', 'Asia/Kolkata'], fixture);
    await rubricJson(['traffic', 'set', '--site', site, '--keep-days', '90'], fixture);
    expect(await rubricJson(['traffic', 'sites'], fixture)).toMatchObject({
      items: [{ name: site, timeZone: 'Asia/Kolkata', keepHours: 48, keepDays: 90 }],
    });
  });

  test.each([
    ['ingest LICENSE --site blog', /not an access log/],
    ['ingest absent.log --site blog', /no such file/],
    ['ingest LICENSE --site a:b', /cannot name a site/],
    ['top --site blog --from 2015-05-17', /both --from and --to/],
    ['top --site blog --from 2015-02-30 --to 2015-05-17', /"2015-02-30" is not a date/],
    ['top --site blog --from 2015-05-18 --to 2015-05-17', /is after the last/],
    ['traffic set --site blog --time-zone Mars', /not a time zone/],
  ])('refuses %s', async (command, message) => {
    expect(await rubric(command.split(' '), fixture)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
