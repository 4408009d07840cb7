import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unattended } from '../../main/task';
import { ingestLogs, type IngestInput } from '../../main/traffic/files/ingest';
import { trafficReport } from '../../main/traffic/report';
import { startSyslogListener } from '../../main/traffic/syslog/listener';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { ALL_OF_MAY, asLog, logLine } from '../support/log-lines';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase();
const MAY_17 = Date.UTC(2015, 4, 17) / 1000;

/** One request every 20 seconds, so that a long log spans days. */
const log = (from: number, to: number, prefix = '/page') =>
  Array.from({ length: to - from }, (_, at) =>
    logLine(`${prefix}-${from + at}`, { time: MAY_17 + 20 * (from + at) }),
  );
const ingest = (lines: string[], input: Partial<IngestInput> = {}) =>
  ingestLogs(
    fixture.database,
    { files: [scratchFile('access.log', asLog(lines))], site: 'blog', ...input },
    unattended,
  );
const requests = async (site = 'blog') =>
  (await trafficReport(fixture.database, { site, range: ALL_OF_MAY, limit: 1 })).totals.requests;

describe('logs that were joined or cut', () => {
  test.each([1, 5, 1500, 6000])(
    'two logs of %i lines count once, alone or joined either way',
    async (size) => {
      const [older, newer] = [log(0, size), log(size, 2 * size)];
      await ingest(newer);
      expect(await ingest([...older, ...newer])).toMatchObject({ accepted: size, known: size });
      for (const lines of [older, newer, [...newer, ...older], [...older, ...newer]])
        expect(await ingest(lines)).toMatchObject({ accepted: 0, known: lines.length });
      expect(await requests()).toBe(2 * size);
    },
  );

  test('a log that was first seen as the end of a joined file is known when it grows', async () => {
    await ingest(log(0, 3100));
    expect(await ingest(log(3000, 3200))).toMatchObject({ accepted: 100 });
    expect(await ingest(log(0, 3200))).toMatchObject({ accepted: 0 });
  });

  test('logs joined newest first count once, day after day', async () => {
    await ingest([...log(4000, 5500), ...log(2000, 4000), ...log(0, 2000)]);
    const later = [...log(6000, 7000), ...log(4000, 6000), ...log(2000, 4000)];
    expect(await ingest(later)).toMatchObject({ accepted: 1500 });
    expect(await ingest(log(0, 7000))).toMatchObject({ accepted: 0 });
  });

  test('a short old log counts behind an earlier copy of a long one', async () => {
    await ingest(log(1000, 4000));
    expect(await ingest([...log(1000, 3100), ...log(0, 20)])).toMatchObject({ accepted: 20 });
  });

  test('the ends of a growing log count once, in whatever order they come with the whole', async () => {
    let run = 0;
    const look = fc.record({
      growth: fc.integer({ min: 0, max: 1500 }),
      again: fc.integer({ min: 2, max: 3000 }),
    });
    const property = fc.asyncProperty(
      fc.integer({ min: 0, max: 5000 }),
      fc.array(look, { maxLength: 3 }),
      async (start, looks) => {
        const site = `site${run++}`;
        let end = start + 10;
        await ingest(log(start, end), { site });
        for (const { growth, again } of looks)
          await ingest(log(Math.max(0, end - again), (end += growth)), { site });
        await ingest(log(0, end), { site });
        expect(await requests(site)).toBe(end);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test('also from a pipe, and under a title', async () => {
    await ingest(log(0, 3000));
    const input = asLog(['==> access.log <==', ...log(2000, 3010)]);
    expect(await rubricJson(['ingest', '-', '--site', 'blog'], { ...fixture, input })).toMatchObject({
      accepted: 10,
      rejected: 1,
      known: 1000,
    });
  });

  test.each([
    ['filtered', (lines: string[]) => lines.filter((_, at) => at % 3 !== 1).slice(1500)],
    ['filtered from its first line on', (lines: string[]) => lines.filter((_, at) => at % 3 !== 1)],
    ['sorted', (lines: string[]) => lines.toSorted((left, right) => left.localeCompare(right)).reverse()],
    ['continued otherwise', (lines: string[]) => [...lines.slice(0, 2000), ...log(2000, 2500, '/other')]],
  ])('a copy that was %s adds only the lines that are new', async (_, change) => {
    const lines = log(0, 6000);
    await ingest(lines);
    await ingest(change(lines));
    expect(await ingest(change(lines), { overlap: 'count' })).toMatchObject({ accepted: 0 });
    expect(await requests()).toBe(new Set([...lines, ...change(lines)]).size);
  });
});

describe('logs that only look alike', () => {
  test('two servers with the same health checks both count in full on request, and once', async () => {
    const server = (prefix: string) =>
      log(0, 2000, prefix).flatMap((line, at) => [
        line,
        logLine('/health', { time: MAY_17 + 20 * at, agent: 'kube-probe/1.29' }),
      ]);
    await ingest(server('/one'));
    expect(await ingest(server('/two'), { overlap: 'count' })).toMatchObject({ accepted: 4000 });
    for (const overlap of ['count', undefined] as const)
      for (const prefix of ['/one', '/two'])
        expect(await ingest(server(prefix), { overlap })).toMatchObject({ accepted: 0 });
  });

  test('so do two quiet servers, whose logs are nearly all health checks', async () => {
    const server = (prefix: string) =>
      log(0, 300, prefix).flatMap((line, at) => [
        logLine('/health', { time: MAY_17 + 20 * at, agent: 'kube-probe/1.29' }),
        ...(at % 50 === 25 ? [line] : []),
      ]);
    await ingest(server('/one'));
    expect(await ingest(server('/two'), { overlap: 'count' })).toMatchObject({ accepted: 306 });
    expect(await ingest(server('/two'), { overlap: 'count' })).toMatchObject({ accepted: 0 });
    const grown = [...server('/two'), ...log(300, 310, '/two')];
    expect(await ingest(grown, { overlap: 'count' })).toMatchObject({ accepted: 10 });
  });

  test('a file that repeats its own lines counts them all, once', async () => {
    const lines = [1, 2, 3].flatMap(() => [...log(2000, 4000), ...log(0, 2000)]);
    expect([(await ingest(lines)).accepted, (await ingest(lines)).accepted]).toEqual([12_000, 0]);
  });

  test('a log joined to itself counts twice, also after the log alone', async () => {
    await ingest(log(0, 50));
    await ingest([...log(0, 50), ...log(0, 50)]);
    expect(await requests()).toBe(100);
  });
});

describe('syslog and a file', () => {
  async function send(lines: string[]) {
    const { port, status, close } = await startSyslogListener(fixture.database, { port: 0, site: 'blog' });
    const messages = lines.map((line) => `<190>May 17 10:15:38 web nginx: ${line}`);
    await once(connect(port, '127.0.0.1').end(asLog(messages)).resume(), 'close');
    await close();
    return status();
  }

  test('the file stops at the first minute that syslog counted, and can then fill in the rest', async () => {
    await send(log(30, 60));
    const args = ['ingest', scratchFile('access.log', asLog(log(0, 90))), '--site', 'blog'];
    const { status, stderr } = await rubric(args, fixture);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/line 31: .* by syslog/)]);
    expect(await requests()).toBe(60);
    expect(await rubricJson([...args, '--overlap', 'skip'], fixture)).toMatchObject({
      accepted: 30,
      known: 60,
    });
    expect(await rubricJson(args, fixture)).toMatchObject({ accepted: 0 });
    expect(await requests()).toBe(90);
  });

  test("another server's file is added on request", async () => {
    await send(log(0, 30));
    expect(await ingest(log(0, 30, '/other'), { overlap: 'count' })).toMatchObject({ accepted: 30 });
  });

  test('a relay that forwards an imported file from its start adds only the new lines', async () => {
    await ingest(log(0, 5000));
    expect(await send(log(0, 5020))).toMatchObject({ accepted: 5020, known: 5000 });
    expect(await requests()).toBe(5020);
  });
});

test('a refused import makes no site, though it names a time zone', async () => {
  const { redis, keys } = fixture.database;
  await expect(ingest(['prose'], { timeZone: 'Asia/Kolkata' })).rejects.toThrow('not an access log');
  expect(await redis.exists(keys.trafficSites())).toBe(0);
  await ingest(log(0, 1), { timeZone: 'Asia/Kolkata' });
  expect(await redis.hget(keys.trafficSites(), 'blog')).toContain('Asia/Kolkata');
});
