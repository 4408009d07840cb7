import { expect, test } from 'vitest';
import { addDays, lastDays, utcDay } from '../../common/days';
import { seededRandom } from '../../common/seeded-random';
import { startClickRecorder } from '../../main/links/clicks';
import { createLink } from '../../main/links/create';
import { listLinks } from '../../main/links/list';
import { addSampleLinks } from '../../main/links/sample';
import { readLifetime, readStatistics } from '../../main/links/statistics';
import { useDatabase } from '../support/database';
import { BROWSER } from '../support/site';

const fixture = useDatabase();
const today = utcDay(Date.now());
const noon = (daysAgo: number) => Date.parse(`${addDays(today, -daysAgo)}T12:00Z`);
const from = (client: string, referrer?: string) => ({ method: 'GET', client, agent: BROWSER, referrer });
const url = 'https://example.com/';

test('one visitor on two days is one visitor over the range, set against the period before', async () => {
  const { database } = fixture;
  const link = await createLink(database, { url });
  const recorder = startClickRecorder(database);
  for (const daysAgo of [0, 1, 3]) recorder.record(link, from('8.8.8.8'), noon(daysAgo));
  await recorder.flush();

  expect(await readStatistics(database, { code: link.code, period: lastDays(2, today) })).toMatchObject({
    clicks: 2,
    visitors: 1,
    before: { clicks: 1, visitors: 1 },
    days: [
      { clicks: 1, visitors: 1, clicksBefore: 1 },
      { clicks: 1, visitors: 1, clicksBefore: 0 },
    ],
    countries: [{ name: 'US', count: 2 }],
    referrers: [{ name: 'Direct', count: 2 }],
    browsers: [{ name: 'Firefox', count: 2 }],
    devices: [{ name: 'Desktop', count: 2 }],
  });
});

test('a campaign has the clicks of its links, and a visitor of two of them once', async () => {
  const { database } = fixture;
  const recorder = startClickRecorder(database);
  for (const [code, campaign, clicks] of [
    ['a', '{Spring}: 1', 1],
    ['b', '{spring}: 1', 2],
    ['c', '', 4],
  ] as const) {
    const link = await createLink(database, { url, code, campaign });
    for (let click = 0; click < clicks; click++) recorder.record(link, from('8.8.8.8'));
  }
  await recorder.flush();
  expect(await readStatistics(database, { campaign: '{SPRING}: 1', period: {} })).toMatchObject({
    clicks: 3,
    visitors: 1,
    topLinks: [
      { code: 'b', clicks: 2 },
      { code: 'a', clicks: 1 },
    ],
  });
  expect(await readStatistics(database, { period: {} })).toMatchObject({ clicks: 7, visitors: 1 });
});

test('any number of visitors takes bounded memory, and no click is lost', async () => {
  const { database } = fixture;
  const link = await createLink(database, { url });
  const recorder = startClickRecorder(database);
  for (let at = 0; at < 30_000; at++)
    recorder.record(link, from(`10.0.${at >> 8}.${at & 255}`, `https://host${at}.example/`), noon(0));
  await recorder.flush();

  const { clicks, referrers } = await readStatistics(database, { code: link.code, period: { to: today } });
  expect([clicks, referrers.length]).toEqual([30_000, 250]);
  expect(Math.abs((await readLifetime(database, link.code)).unique / 30_000 - 1)).toBeLessThan(0.025);
  expect(await database.redis.strlen(database.keys.linkVisitors(link.code))).toBeLessThan(12_500);
});

test.each([{ from: '2025-02-30' }, { from: '2025-02-02', to: '2025-02-01' }, { from: '1990-01-01' }])(
  'the period %j is refused',
  async (period) => {
    await expect(readStatistics(fixture.database, { period })).rejects.toMatchObject({ code: 'bad-input' });
  },
);

test("the sample's totals equal the sum of its days", async () => {
  const { database } = fixture;
  await addSampleLinks(database, seededRandom(1));
  const { clicks, countries } = await readStatistics(database, { period: lastDays(63, addDays(today, 1)) });
  expect((await listLinks(database)).items.reduce((sum, { visits }) => sum + visits, 0)).toBe(clicks);
  expect(countries.length).toBeGreaterThan(20);
});
