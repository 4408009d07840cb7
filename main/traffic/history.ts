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

interface Day {
  start: number;
  logsKey: string;
  liveKey: string;
  hasLogs: boolean | undefined;
  live: string | null;
}

const minuteOf = (time: number) => Math.floor((time % SECONDS.day) / SECONDS.minute);

/** As long as any count of the site stays. */
export const historySeconds = ({ keepDays, keepHours }: Site) =>
  Math.max(keepDays * SECONDS.day, keepHours * SECONDS.hour);

/**
 * Where a site's counts came from, day by day in UTC: the logs with lines of that day, and the minutes in which
 * requests were counted as they happened. Times are epoch seconds.
 */
export function createHistory(database: Database, site: Site) {
  const limits = { expiry: historySeconds(site) };
  const days = new Map<number, Day>();
  const indexed = new Set<string>();
  const witnesses = new Map<string, Place>();
  /** Most requests have the day of the one before. */
  let latest: Day | undefined;

  function dayAt(time: number): Day {
    if (latest && time >= latest.start && time < latest.start + SECONDS.day) return latest;
    const start = time - (time % SECONDS.day);
    if ((latest = days.get(start))) return latest;
    const [{ keys }, { stamp }] = [database, windowOfDay(utcDay(time * 1000))];
    latest = {
      start,
      logsKey: keys.trafficDayLogs(site.name, stamp),
      liveKey: keys.trafficLive(site.name, stamp),
      hasLogs: undefined,
      live: null,
    };
    days.set(start, latest);
    return latest;
  }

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
      increments.addToField(dayAt(time).logsKey, id, 1, limits),
    noteLive: (increments: Increments, time: number) =>
      increments.setFlag(dayAt(time).liveKey, minuteOf(time), limits),

    /** The questions below are answered for the days that are loaded. The log `own` is left out. */
    async load(time: number, own = ''): Promise<void> {
      const day = dayAt(time);
      const [logs, live] = await Promise.all([logsIn(day.logsKey), database.redis.get(day.liveKey)]);
      logs.delete(own);
      await Promise.all([...logs].filter((id) => !indexed.has(id)).map(index));
      [day.hasLogs, day.live] = [logs.size > 0, live];
    },
    /** Has each day loaded again, since others go on counting; all but that of `kept`, if it is given. */
    unload(kept?: number): void {
      const exception = kept && dayAt(kept);
      for (const day of days.values()) if (day !== exception) day.hasLogs = undefined;
    },
    /** Whether logs have lines of that day; `undefined` until it is loaded. */
    hasLogs: (time: number) => dayAt(time).hasLogs,
    wasLive: (time: number) => dayAt(time).live?.[minuteOf(time)] === '1',
    /** A place where a log has a line with this checksum as a witness. */
    placeOf: (checksum: string) => witnesses.get(checksum),
  };
}

export type History = ReturnType<typeof createHistory>;
