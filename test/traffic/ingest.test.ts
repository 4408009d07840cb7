import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../common/seeded-random';
import { scanKeys } from '../../main/redis/scan';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { trafficReport } from '../../main/traffic/report';
import { deleteSite } from '../../main/traffic/site-list';
import { saveSite } from '../../main/traffic/sites';
import { topPages } from '../../main/traffic/top-pages';
import { rubricJson, spawnRubric } from '../support/cli';
import { useDatabase } from '../support/database';
import { ALL_OF_MAY, asLog, logLine, MAY_17, writeVariedLog } from '../support/log-lines';
import { until } from '../support/redis-server';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase();
const ingestFiles = (files: string[], site = 'blog') =>
  ingestLogs(fixture.database, { files, site }, unattended);
const ingest = (content: string | Buffer, site?: string) =>
  ingestFiles([scratchFile('access.log', content)], site);
const report = (site = 'blog') => trafficReport(fixture.database, { site, range: ALL_OF_MAY, limit: 100 });
const top = (range = MAY_17) => topPages(fixture.database, { site: 'blog', range, limit: 10 });
const pages = (count: number, prefix = '/page') =>
  Array.from({ length: count }, (_, n) => logLine(`${prefix}-${n}`));

async function allKeys() {
  const keys = [];
  for await (const batch of scanKeys(fixture.database, '*')) keys.push(...batch);
  return keys;
}

describe('every request is counted once', () => {
  test.each([3, 1500])(
    'through a file of %i lines, its copy, its gzip and the file with lines added',
    async (count) => {
      const log = asLog(pages(count));
      expect(await ingest(log)).toMatchObject({
        lines: count,
        accepted: count,
        pageViews: count,
        rejected: 0,
      });
      expect(await ingest(log)).toMatchObject({ lines: count, accepted: 0, known: count, period: MAY_17 });
      expect(await ingest(gzipSync(log))).toMatchObject({ accepted: 0 });
      expect(await ingest(log + asLog(pages(2, '/new')))).toMatchObject({ accepted: 2, known: count });
      expect((await report()).totals.views).toBe(count + 2);
    },
  );

  test('whatever the order in which older and newer copies of one log arrive', async () => {
    const lines = pages(2000);
    let run = 0;
    const lengths = fc.array(fc.integer({ min: 1, max: lines.length }), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(lengths, async (copies) => {
      const site = `site${run++}`;
      for (const length of copies) await ingest(asLog(lines.slice(0, length)), site);
      expect((await report(site)).totals.views).toBe(Math.max(...copies));
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test('in a copy that was saved with other line endings, blank lines or a byte order mark', async () => {
    const lines = pages(5);
    await ingest(asLog(lines));
    for (const copy of [lines.join('\r\n'), lines.join('\r'), lines.join('\n\n'), `\ufeff${asLog(lines)}`])
      expect(await ingest(copy)).toMatchObject({ lines: 5, accepted: 0, rejected: 0 });
  });

  test('when lines are identical or out of time order', async () => {
    const at = (clock: string) => logLine('/a', { time: `17/May/2015:${clock} +0000` });
    await ingest(asLog([at('12:00:00'), at('12:00:00'), at('03:00:00'), at('12:00:00')]));
    expect(await top()).toEqual([{ path: '/a', views: 4 }]);
  });

  test('in two logs that begin with the same line', async () => {
    const [first, second] = ['/one', '/two'].map((prefix) =>
      asLog([logLine('/health'), ...pages(4, prefix)]),
    );
    await ingest(first!);
    expect(await ingest(second!)).toMatchObject({ accepted: 4 });
    expect([(await ingest(first!)).accepted, (await ingest(second!)).accepted]).toEqual([0, 0]);
  });

  test.each([30, 76, 146, 152, 200])(
    'when the last line had only %i characters at the first import',
    async (length) => {
      const last = `${logLine('/last')} rt=0.003 cache=HIT`;
      const file = scratchFile('access.log', asLog(pages(2)) + last.slice(0, length));
      await ingestFiles([file]);
      appendFileSync(file, asLog([last.slice(length), logLine('/later')]));
      expect(await ingestFiles([file])).toMatchObject({ rejected: 0 });
      expect((await report()).totals.views).toBe(4);
    },
  );

  test('when two imports of one log run at once', async () => {
    const log = asLog(pages(9000));
    const results = await Promise.all([ingest(log), ingest(log)]);
    expect(results[0].accepted + results[1].accepted).toBe(9000);
    expect((await report()).totals.views).toBe(9000);
  });

  test('when the import is killed again and again, and then run to its end', async () => {
    const { database, url } = fixture;
    const file = scratchFile('access.log', '');
    writeVariedLog(file, seededRandom(1), 100_000);
    await ingestFiles([file], 'clean');

    for (const day of ['04', '11', '17']) {
      const child = spawnRubric(['ingest', file, '--site', 'killed'], { url });
      const exited = once(child, 'exit');
      while (!(await database.redis.exists(database.keys.trafficDaily('killed', `2015:05:${day}`))));
      child.kill('SIGKILL');
      await exited;
    }
    const { accepted } = await rubricJson(['ingest', file, '--site', 'killed'], { url });
    expect(accepted).toBeGreaterThan(0);
    expect(accepted).toBeLessThan(100_000);
    expect(await report('killed')).toEqual(await report('clean'));
  });

  test('from a pipe, which is counted while it is still open', async () => {
    const child = spawnRubric(['ingest', '-', '--site', 'blog'], fixture);
    child.stdin.write(asLog(pages(3)));
    await until(async () => (await report()).totals.views === 3, 'the piped lines');
    child.stdin.end();
    await once(child, 'exit');
    const again = await rubricJson(['ingest', '-', '--site', 'blog'], {
      ...fixture,
      input: gzipSync(asLog(pages(4))),
    });
    expect(again).toMatchObject({ lines: 4, accepted: 1 });
  });

  test('for each site, and afresh after a site is deleted', async () => {
    const log = asLog(pages(2));
    await ingest(log, 'other');
    const others = await allKeys();
    expect(await ingest(log)).toMatchObject({ accepted: 2 });
    await deleteSite(fixture.database, 'blog');
    expect((await allKeys()).sort()).toEqual(others.sort());
    expect(await ingest(log)).toMatchObject({ accepted: 2 });
  });
});

describe('windows', () => {
  test('16:00 +0800 and 08:00 +0000 are the same hour, and the windows expire', async () => {
    const { redis, keys } = fixture.database;
    await ingest(
      asLog(['16:00:00 +0800', '08:00:00 +0000'].map((at) => logLine('/a?b', { time: `17/May/2015:${at}` }))),
    );
    const [hourly, daily] = [
      keys.trafficHourly('blog', '2015:05:17:08'),
      keys.trafficDaily('blog', '2015:05:17'),
    ];
    expect([await redis.zscore(hourly, '/a'), await redis.zscore(daily, '/a')]).toEqual(['2', '2']);
    expect((await redis.ttl(hourly)) / 3600).toBeCloseTo(48, 1);
    expect((await redis.ttl(daily)) / 86_400).toBeCloseTo(400, 1);
  });

  test("every key but the list of sites expires, by the site's own retention", async () => {
    const { redis, keys } = fixture.database;
    await saveSite(fixture.database, { name: 'blog', keepHours: 3, keepDays: 1 });
    const time = Math.floor(Date.now() / 1000);
    await ingest(asLog([logLine('/a', { time }), logLine('/b', { time, status: 404 })]));
    const expiring = (await allKeys()).filter((key) => key !== keys.trafficSites());
    const hours = await Promise.all(expiring.map(async (key) => Math.round((await redis.ttl(key)) / 3600)));
    expect(new Set(hours)).toEqual(new Set([2, 3, 24]));
  });

  test.each([
    ['Asia/Kolkata', '18:29:59', '18:30:00'],
    ['Asia/Tehran', '19:29:59', '19:30:00'],
    ['Asia/Kathmandu', '18:14:59', '18:15:00'],
  ])('days in %s are cut at local midnight', async (timeZone, before, after) => {
    await saveSite(fixture.database, { name: 'blog', timeZone });
    const at = (path: string, clock: string) => logLine(path, { time: `17/May/2015:${clock} +0000` });
    await ingest(asLog([at('/before', before), at('/after', after)]));
    expect(await top()).toEqual([{ path: '/before', views: 1 }]);
    expect(await top({ from: '2015-05-18', to: '2015-05-18' })).toEqual([{ path: '/after', views: 1 }]);
  });

  test('the common format counts as views with an unknown browser', async () => {
    await ingest('192.0.2.1 - - [17/May/2015:10:05:03 +0000] "GET /a HTTP/1.0" 200 12\n');
    expect(await report()).toMatchObject({ totals: { views: 1 }, browsers: [{ name: 'Unknown', count: 1 }] });
  });

  test('a flood of long missing paths takes little memory, and hides no broken link', async () => {
    const flood = (n) => logLine(`/${n}${'x'.repeat(2000)}`, { status: 404 });
    const broken = logLine('/broken', { status: 404 });
    await ingest(asLog([...Array.from({ length: 10_000 }, (_, n) => flood(n)), ...Array(500).fill(broken)]));
    const { redis, keys } = fixture.database;
    expect(await redis.memory('USAGE', keys.trafficMissing('blog', '2015:05:17'))).toBeLessThan(800_000);
    const { missing } = await trafficReport(fixture.database, { site: 'blog', range: MAY_17, limit: 5000 });
    expect(missing[1]).toEqual({ name: '/broken', count: 500 });
    expect(missing.reduce((sum, { count }) => sum + count, 0)).toBe(10_500);
  });

  test('no address is stored in readable form', async () => {
    await ingest(asLog([logLine('/a', { client: '203.0.113.9' })]));
    const dumps = await Promise.all((await allKeys()).map((key) => fixture.database.redis.dumpBuffer(key)));
    expect(Buffer.concat(dumps).includes('203.0.113')).toBe(false);
  });
});

describe('bad input', () => {
  test('unreadable lines are counted, and the first few shown with line number and reason', async () => {
    const lines = ['a title', '', logLine('/a'), logLine('/cut').slice(0, -9), 'x'.repeat(300_000)];
    const result = await ingest(asLog([...lines, ...Array<string>(20).fill('noise'), logLine('/b')]));
    expect(result).toMatchObject({ lines: 25, accepted: 2, rejected: 23 });
    expect(result.problems).toHaveLength(10);
    expect(result.problems.slice(0, 3).map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
      '1: The line is in no known layout.',
      '4: The line is cut off.',
      '5: The line is longer than 65,536 characters.',
    ]);
  });

  test.each([
    ['prose', readFileSync('LICENSE')],
    ['a program', readFileSync(process.execPath).subarray(0, 2_000_000)],
    ['zeros', Buffer.alloc(500_000)],
    [
      "nginx's error log",
      '2015/05/17 10:05:03 [error] 7#7: *1 open() "/x" failed, request: "GET /x HTTP/1.1"\n',
    ],
  ])('%s is refused, and nothing of the files before it is written', async (_, content) => {
    const files = [scratchFile('access.log', asLog(pages(1))), scratchFile('other', content)];
    await expect(ingestFiles(files)).rejects.toThrow(/^other is not an access log/);
    expect(await allKeys()).toEqual([]);
  });

  test('an empty file is a log with no requests', async () => {
    expect(await ingest('')).toMatchObject({ lines: 0, accepted: 0 });
  });

  test('a gzip that is cut short says so, and its whole copy completes the count', async () => {
    const packed = gzipSync(asLog(pages(20_000)));
    await expect(ingest(packed.subarray(0, packed.length / 2))).rejects.toThrow(/damaged or incomplete gzip/);
    await ingest(packed);
    expect((await report()).totals.views).toBe(20_000);
  });

  test('half a surrogate pair in a JSON log is counted like any text', async () => {
    expect(await ingest(String.raw`{"ts":1431857103,"uri":"/\ud83d","status":200}`)).toMatchObject({
      pageViews: 1,
    });
  });

  test('a key of the wrong type stops the import with nothing half written', async () => {
    const { redis, keys } = fixture.database;
    const hourly = keys.trafficHourly('blog', '2015:05:17:10');
    fixture.allowFindings();
    await redis.set(hourly, 'mine');
    await expect(ingest(asLog(pages(2)))).rejects.toThrow(/WRONGTYPE/);
    expect(await allKeys()).toEqual([hourly]);
  });
});
