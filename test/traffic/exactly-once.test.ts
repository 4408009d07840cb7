import { hash } from 'node:crypto';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../common/seeded-random';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { topPages } from '../../main/traffic/top-pages';
import { visitReport } from '../../main/visits/report';
import { rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { ALL_OF_MAY, asLog, logLine } from '../support/log-lines';
import { scratchFile, scratchFolder } from '../support/scratch';

const fixture = useDatabase();
const MAY_17 = Date.UTC(2015, 4, 17) / 1000;

const log = (from, to, seconds = 20) =>
  Array.from({ length: to - from }, (_, at) =>
    logLine(`/${(from + at) % 50}?${from + at}`, { time: MAY_17 + seconds * (from + at) }),
  );
const ingest = (lines, input = {}) =>
  ingestLogs(
    fixture.database,
    { files: [scratchFile('access.log', asLog(lines))], site: 'blog', ...input },
    unattended,
  );

/** The rows and the base keys must both have this many views. */
async function expectViews(views, site = 'blog') {
  const { total } = await visitReport(fixture.database, { site, range: ALL_OF_MAY });
  const pages = await topPages(fixture.database, { site, range: ALL_OF_MAY, limit: 100 });
  expect([total, pages.reduce((sum, page) => sum + page.views, 0)]).toEqual([views, views]);
}

test.each([1, 2, 3, 4, 5, 6])(
  'files that are cut, joined, filtered, sorted and raced count each line once (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const all = log(0, random.integer(50, 6000), random.pick([1, 20, 200]));
    const cut = () =>
      all.slice(...[0, 1].map(() => random.integer(0, all.length)).sort((left, right) => left - right));
    const changes = [
      (lines) => lines,
      (lines) => [...new Set([...lines, ...cut()])],
      (lines) => lines.filter(() => random.next() < 0.3),
      (lines) => lines.toSorted((left, right) => left.slice(43).localeCompare(right.slice(43))),
      (lines) => lines.toReversed(),
    ];
    const imported = new Set();
    let accepted = 0;
    for (let round = 0; round < 4; round++) {
      const files = Array.from({ length: random.integer(1, 4) }, () =>
        random.pick(changes)(random.pick(changes)(cut())),
      );
      for (const result of await Promise.all(files.map((lines) => ingest(lines))))
        accepted += result.accepted;
      for (const line of files.flat()) imported.add(line);
      expect(accepted).toBe(imported.size);
      await expectViews(imported.size);
    }
  },
);

test('a long log and its tail, imported at once, count as the log', async () => {
  const lines = log(0, 40_000, 1);
  await Promise.all([ingest(lines), ingest(lines.slice(15_000))]);
  await expectViews(40_000);
});

test('a restore moves the fingerprints with the counts', async () => {
  const backup = path.join(scratchFolder(), 'site.gz');
  await ingest(log(0, 10));
  await rubricJson(['backup', backup], fixture);
  // Later on the same day, and on the next.
  const grown = [...log(0, 60), ...log(5000, 5050)];
  await ingest(grown);
  await rubricJson(['restore', backup, '--overwrite'], fixture);
  await ingest(grown);
  await expectViews(110);
});

describe('a log that release 0.1.0 counted', () => {
  /** Leaves the keys as that release did: the log's record, its days, and a count for each page. */
  async function countAsReleased(lines) {
    const { redis, keys } = fixture.database;
    const hex = (value, digits) => value.toString(16).padStart(digits, '0');
    const checksums = lines.map((line) => hex(line.length, 4) + hex(crc32(line), 8));
    const lasting = checksums.filter((_, at) => at < 1024 || (at + 1) % 256 === 0);
    const ending = checksums
      .slice(-16)
      .join('')
      .padStart(16 * 12, '0');
    const id = hash('sha256', `\n${lines[0]}`).slice(0, 32);
    await redis.set(
      keys.trafficLog('blog', id),
      `1${hex(lines.length, 12)}${ending}${lasting.join('')}`,
      'EX',
      9999,
    );
    const write = async (line) => {
      const [, day, page] = /\[(\d+).*GET ([^?]+)/.exec(line);
      const [daily, counts, logs] = [keys.trafficDaily, keys.trafficCounts, keys.trafficDayLogs].map((key) =>
        key('blog', `2015:05:${day}`),
      );
      await Promise.all([
        redis.zincrby(daily, 1, page),
        redis.hincrby(counts, 'kind:view', 1),
        redis.hset(logs, id, 1),
      ]);
      return [daily, counts, logs];
    };
    for (const key of new Set((await Promise.all(lines.map(write))).flat())) await redis.expire(key, 9999);
  }

  test.each([1, 10, 1030, 9000])('of %i lines imports again, grown, with nothing doubled', async (size) => {
    await countAsReleased(log(0, size));
    expect(await ingest(log(0, size + 50))).toMatchObject({ accepted: 50, known: size });
    expect(await ingest(log(0, size + 50).filter((_, at) => at % 3 === 0))).toMatchObject({ accepted: 0 });
    await expectViews(size + 50);
    const ofPage = await visitReport(fixture.database, {
      site: 'blog',
      range: ALL_OF_MAY,
      filter: { page: ['/0'] },
    });
    expect(ofPage.total).toBe(Math.ceil((size + 50) / 50));
  });

  test('is known by its end and inside a joined file, and does not hold up the next log of its day', async () => {
    await countAsReleased(log(100, 3000));
    await countAsReleased(log(3000, 3020));
    expect(await ingest(log(3020, 3100))).toMatchObject({ accepted: 80 });
    expect(await ingest(log(2100, 3110))).toMatchObject({ accepted: 10 });
    expect(await ingest(log(0, 3110))).toMatchObject({ accepted: 100 });
    await expectViews(3110);
  });

  test('stops a filtered copy until the log itself has been imported', async () => {
    await countAsReleased(log(0, 4000));
    const filtered = log(0, 4000).filter((_, at) => at % 7 === 0);
    await expect(ingest(filtered)).rejects.toThrow(/Import that log unchanged first/);
    await ingest(log(0, 4000));
    await ingest(filtered);
    await expectViews(4000);
  });
});
