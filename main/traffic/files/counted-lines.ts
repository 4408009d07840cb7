import { utcDay, type Day } from '../../../common/days';
import { valueOrThrow } from '../../../common/stored-format';
import type { Database } from '../../redis/database';
import { decodeBlock, linesGroup } from '../../visits/blocks';
import { blocksAmong, DAY_FIELDS, DAY_SECONDS, minuteOfDay, readBlocks } from '../../visits/days';
import type { Site } from '../sites';
import { SECONDS, windowOfDay } from '../windows';
import { FingerprintCounts, type Fingerprint } from './fingerprints';
import { fingerprintOfStart, type LogLine } from './lines';
import { readOldLog, type OldLog } from './old-logs';

/** What a site has counted on one UTC day, as far as it has been read. */
export interface CountedDay {
  day: Day;
  key: string;
  /** What the day's revision must be for a decision that rests on this to hold. */
  revision: string;
  /** The fields of its hash when it was read. */
  fields: string[];
  /** One character for each minute: `1` where requests were counted as they happened. */
  liveMinutes: string;
  hasLostFingerprints: boolean;
  /** Lines that were counted before they had ended, each with the number of bytes that it had. */
  unended: (Fingerprint & { time: number; length: number })[];
  oldLogs: OldLog[];
  /** By the hour since 1970. */
  hours: Map<number, FingerprintCounts>;
}

/** Past this many, the hours that are not in use are dropped, and read again if they are needed. */
const MOST_FINGERPRINTS = 1_000_000;

export const hourOf = (time: number) => (time / SECONDS.hour) | 0;

export const wasLive = ({ liveMinutes }: CountedDay, time: number) =>
  liveMinutes !== '' && liveMinutes[minuteOfDay(time)] === '1';

/** What some lines are compared with, by their hours. */
export type Comparison = Map<number, { day: CountedDay; counts: FingerprintCounts }>;

/** The one rule: a line is new if its file has had it more often than the site has. */
export function isCounted(comparison: Comparison, line: LogLine): boolean {
  const counts =
    typeof line.parsed === 'string' ? undefined : comparison.get(hourOf(line.parsed.time))?.counts;
  return counts !== undefined && line.occurrence <= counts.countOf(line.high, line.low);
}

const UNENDED = 'unended:';

/** The field of a day's hash that notes such a line. */
export const unendedField = ({ high, low, start, end }: LogLine, time: number) =>
  UNENDED + [time, end - start, high, low].join(':');

function parseUnended(field: string) {
  const [, time = 0, length = 0, high = 0, low = 0] = field.split(':').map(Number);
  return { time, length, high, low };
}

/** A line that was counted while half written keeps the fingerprint that it had then. */
export function recogniseUnended(comparison: Comparison, lines: LogLine[]): void {
  const days = new Set([...comparison.values()].map(({ day }) => day));
  for (const { time, length, high, low } of [...days].flatMap(({ unended }) => unended)) {
    for (const line of lines) {
      if (typeof line.parsed === 'string' || line.parsed.time !== time || line.end - line.start <= length)
        continue;
      const earlier = fingerprintOfStart(line, length);
      if (earlier?.high === high && earlier.low === low) Object.assign(line, { high, low });
    }
  }
}

/** So many counted lines in a row are a copy, unless they only repeat a few requests that are no views. */
const COPIED_LINES = 16;

const requestsOf = (lines: LogLine[]) =>
  lines.flatMap(({ parsed }) => (typeof parsed === 'string' ? [] : parsed));
const pathsOf = (lines: LogLine[]) => new Set(requestsOf(lines).map(({ target }) => target.path));

/**
 * Two servers can log the very same line, as for a health check. Such lines stand between new ones, which those of a
 * copy or of a log that has grown never do. On a quiet server there are many in a row.
 */
export function sharedByChance(comparison: Comparison, lines: LogLine[]): Set<LogLine> {
  const runs: LogLine[][] = [[]];
  for (const line of lines.filter(({ parsed }) => typeof parsed !== 'string')) {
    if (isCounted(comparison, line)) runs.at(-1)?.push(line);
    else runs.push([]);
  }
  const isShort = (run: LogLine[]) => run.length < COPIED_LINES;
  const isChecks = (run: LogLine[]) =>
    requestsOf(run).every(({ kind }) => kind !== 'view') && pathsOf(run).size < COPIED_LINES;
  const between = runs.slice(1, -1).filter((run) => isShort(run) || isChecks(run));
  const paths = pathsOf(between.flat());
  if (paths.size === 0) return new Set();
  const atEnds = [runs[0] ?? [], runs.at(-1) ?? []].filter(
    (run) => isShort(run) || (isChecks(run) && [...pathsOf(run)].every((path) => paths.has(path))),
  );
  return new Set([...between, ...atEnds].flat());
}

function hoursOf(lines: LogLine[]): Set<number> {
  const hours = new Set<number>();
  let latest = 0;
  for (const { parsed } of lines)
    if (typeof parsed !== 'string' && parsed.time !== latest) hours.add(hourOf((latest = parsed.time)));
  return hours;
}

/** Reads from Redis which lines a site has counted, an hour at a time, and keeps what it has read. */
export function createCountedLines(database: Database, site: Site) {
  const { redis, keys } = database;
  let days = new Map<number, Promise<CountedDay>>();
  const oldLogs = new Map<string, Promise<OldLog | undefined>>();

  function oldLog(id: string) {
    const log = oldLogs.get(id) ?? readOldLog(database, keys.trafficLog(site.name, id));
    oldLogs.set(id, log);
    return log;
  }

  async function readDay(start: number, earlier?: CountedDay): Promise<CountedDay> {
    const day = utcDay(1000 * start);
    const key = keys.trafficVisits(site.name, day);
    const { stamp } = windowOfDay(day);
    // The revision comes first, so that whatever changes during the other reads makes it out of date.
    const [revision, fields, liveMinutes, oldIds] = await Promise.all([
      redis.hget(key, DAY_FIELDS.revision),
      redis.hkeys(key),
      redis.get(keys.trafficLive(site.name, stamp)),
      redis.hkeys(keys.trafficDayLogs(site.name, stamp)),
    ]);
    const logs = await Promise.all(oldIds.map(oldLog));
    return {
      day,
      key,
      revision: revision ?? '',
      fields,
      liveMinutes: liveMinutes ?? '',
      unended: fields.filter((field) => field.startsWith(UNENDED)).map(parseUnended),
      hasLostFingerprints: fields.includes(DAY_FIELDS.linesDropped),
      oldLogs: logs.filter((log) => log !== undefined),
      hours: earlier?.revision === (revision ?? '') ? earlier.hours : new Map<number, FingerprintCounts>(),
    };
  }

  async function readHour(day: CountedDay, hour: number): Promise<FingerprintCounts> {
    const group = linesGroup(hour % 24);
    for (;;) {
      const names = blocksAmong(day.fields.filter((field) => field.startsWith(`${group}:`)));
      const blocks = await readBlocks(database, day.key, names);
      if (!blocks) {
        day.fields = await redis.hkeys(day.key);
        continue;
      }
      const counts = new FingerprintCounts();
      for (const { field, bytes } of blocks) {
        const block = valueOrThrow(decodeBlock(field, bytes), `${field} in ${day.key}`);
        if (block.kind === 'lines') counts.addPacked(block.fingerprints);
      }
      day.hours.set(hour, counts);
      return counts;
    }
  }

  const readBefore = new Map<number, CountedDay>();
  const usedLately = new Set<number>();

  async function compare(hour: number) {
    const start = (hour - (hour % 24)) * SECONDS.hour;
    const reading = days.get(start) ?? readDay(start, readBefore.get(start));
    days.set(start, reading);
    const day = await reading;
    readBefore.set(start, day);
    return [hour, { day, counts: day.hours.get(hour) ?? (await readHour(day, hour)) }] as const;
  }

  return {
    async comparisonFor(lines: LogLine[], furtherTimes: number[] = []): Promise<Comparison> {
      const wanted = hoursOf(lines);
      for (const time of furtherTimes) wanted.add(hourOf(time));
      for (const hour of wanted) usedLately.add(hour);
      return new Map(await Promise.all([...wanted].map(compare)));
    },
    /** Drops the hours that have not been compared since the last call, if memory is short. */
    dropIdle(): void {
      const held = [...readBefore.values()].map(({ hours }) => hours);
      const size = held.flatMap((hours) => [...hours.values()]).reduce((sum, counts) => sum + counts.size, 0);
      for (const hours of size > MOST_FINGERPRINTS ? held : [])
        for (const hour of hours.keys()) if (!usedLately.has(hour)) hours.delete(hour);
      usedLately.clear();
    },
    /** Has each day read again, since others go on counting. Fingerprints are kept while its revision is the same. */
    refresh: (): void => {
      days = new Map();
      oldLogs.clear();
    },
    /** Whether the day of this time is known to have no lines of logs. */
    isKnownEmpty(time: number): boolean {
      const day = readBefore.get(time - (time % DAY_SECONDS));
      return day?.revision === '' && day.oldLogs.length === 0;
    },
  };
}
