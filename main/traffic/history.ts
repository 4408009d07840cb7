import { utcDay } from '../../common/days';
import type { Database } from '../redis/database';
import type { Increments } from '../redis/increments';
import { scanHash } from '../redis/scan';
import { checksumAt, readLogRecord, witnessAfter, type LogRecord } from './files/log-record';
import type { Site } from './sites';
import { SECONDS, windowOfDay } from './windows';

/** A line of a recorded log, counted from 1. */
export interface Place {
  record: LogRecord;
  position: number;
}

const dayOf = (time: number) => Math.floor(time / SECONDS.day);
const minuteOf = (time: number) => Math.floor((time % SECONDS.day) / SECONDS.minute);

/** As long as any count of the site stays. */
export const historySeconds = ({ keepDays, keepHours }: Site) =>
  Math.max(keepDays * SECONDS.day, keepHours * SECONDS.hour);

function keysOfDay({ keys }: Database, site: Site, time: number) {
  const { stamp } = windowOfDay(utcDay(time * 1000));
  return { logs: keys.trafficDayLogs(site.name, stamp), live: keys.trafficLive(site.name, stamp) };
}

/**
 * Where a site's counts came from, day by day in UTC: the logs with lines of that day, and the minutes in which
 * requests were counted as they happened. Times are epoch seconds.
 */
export function createHistory(database: Database, site: Site) {
  const limits = { expiry: historySeconds(site) };
  const days = new Map<number, { logs: Set<string>; live: string | null }>();
  const indexed = new Set<string>();
  const witnesses = new Map<string, Place>();
  let latest = { day: NaN, logs: '', live: '' };

  const keysAt = (time: number) =>
    latest.day === dayOf(time) ? latest : (latest = { day: dayOf(time), ...keysOfDay(database, site, time) });

  async function index(id: string) {
    const record = await readLogRecord(database, site.name, id);
    indexed.add(id);
    for (let position = 1; position <= record.lines; position = witnessAfter(record, position)) {
      const checksum = checksumAt(record, position);
      if (!witnesses.has(checksum)) witnesses.set(checksum, { record, position });
    }
  }

  async function logsIn(key: string) {
    const logs = new Set<string>();
    for await (const entries of scanHash(database, key)) for (const [id] of entries) logs.add(id);
    return logs;
  }

  return {
    noteLog: (increments: Increments, time: number, id: string) =>
      increments.addToField(keysAt(time).logs, id, 1, limits),
    noteLive: (increments: Increments, time: number) =>
      increments.setFlag(keysAt(time).live, minuteOf(time), limits),

    /** The questions below are answered for the days that are loaded. The log `own` is left out. */
    async load(time: number, own = ''): Promise<void> {
      const keys = keysAt(time);
      const [logs, live] = await Promise.all([logsIn(keys.logs), database.redis.get(keys.live)]);
      logs.delete(own);
      await Promise.all([...logs].filter((id) => !indexed.has(id)).map(index));
      days.set(dayOf(time), { logs, live });
    },
    /** Has each day loaded again, since others go on counting. */
    unload: () => days.clear(),
    /** Whether logs have lines of that day; `undefined` until it is loaded. */
    hasLogs(time: number): boolean | undefined {
      const day = days.get(dayOf(time));
      return day && day.logs.size > 0;
    },
    wasLive: (time: number) => days.get(dayOf(time))?.live?.[minuteOf(time)] === '1',
    /** A place where a log has a line with this checksum as a witness. */
    placeOf: (checksum: string) => witnesses.get(checksum),
  };
}

export type History = ReturnType<typeof createHistory>;
