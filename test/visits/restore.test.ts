import path from 'node:path';
import { expect, test } from 'vitest';
import { backUp } from '../../main/keyspace/backup/back-up';
import { restore } from '../../main/keyspace/backup/restore';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { startRecorder } from '../../main/traffic/recorder';
import { useDatabase } from '../support/database';
import { asLog, FIREFOX, logLine } from '../support/log-lines';
import { scratchFile, scratchFolder } from '../support/scratch';

const fixture = useDatabase();
const MAY_17 = Date.UTC(2015, 4, 17) / 1000;

/** One view in each quarter of an hour. */
const hours = (from, to) =>
  Array.from({ length: 4 * (to - from) }, (_, at) =>
    logLine(`/${at % 2}`, { time: MAY_17 + 3600 * from + 900 * at }),
  );
const ingest = (lines, site, timeZone?) =>
  ingestLogs(
    fixture.database,
    { files: [scratchFile('access.log', asLog(lines))], site, timeZone },
    unattended,
  );

async function backedUp() {
  const file = path.join(scratchFolder(), 'site.gz');
  await backUp(fixture.database, { file }, unattended);
  return () => restore(fixture.database, { file, overwrite: true }, unattended);
}

async function windowsOf(site) {
  const { redis } = fixture.database;
  const keys = (await redis.keys(`${site}:*ly:*`)).sort();
  return Promise.all(
    keys.map(async (key) => [key.slice(site.length), await redis.zrange(key, '0', '-1', 'WITHSCORES')]),
  );
}

test.each([
  ['UTC', 10],
  ['Asia/Kathmandu', 10],
  ['Asia/Kathmandu', 21],
  ['America/Los_Angeles', 3],
  ['America/Los_Angeles', 10],
])(
  'in %s, a log that is imported again after a restore to hour %i counts once in every window',
  async (zone, hour) => {
    await ingest(hours(0, hour), 'blog', zone);
    const goBack = await backedUp();
    await ingest(hours(0, 60), 'blog');
    await goBack();
    await goBack();
    expect(await ingest(hours(0, 60), 'blog')).toMatchObject({ accepted: 4 * (24 - hour) });

    await ingest(hours(0, 60), 'once', zone);
    expect(await windowsOf('blog')).toEqual(await windowsOf('once'));
    const { redis, keys } = fixture.database;
    expect(await redis.hlen(keys.trafficVisitDays('blog'))).toBe(3);
  },
);

test("a restore forgets the minutes that it undoes were counted live, and keeps another program's views", async () => {
  const { database } = fixture;
  await ingest(hours(0, 1), 'blog');
  const goBack = await backedUp();
  const recorder = await startRecorder(database, 'blog');
  recorder.record({
    time: MAY_17 + 3600,
    method: 'GET',
    target: '/0',
    status: 200,
    client: '192.0.2.1',
    agent: FIREFOX,
  });
  await recorder.close();
  const key = database.keys.trafficHourly('blog', '2015:05:17:01');
  await database.redis.zincrby(key, 7, '/0');
  await goBack();
  expect(await database.redis.zscore(key, '/0')).toBe('7');
  expect(await ingest(hours(0, 2), 'blog')).toMatchObject({ accepted: 4 });
});
