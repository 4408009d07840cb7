import { randomUUID } from 'node:crypto';
import type { Day } from '../../../common/days';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import expectTypes from '../../redis/expect-types.lua?raw';
import { Increments, packArguments } from '../../redis/increments';
import incrementsSource from '../../redis/increments.lua?raw';
import { defineScript } from '../../redis/script';
import { encodeBlock } from '../../visits/blocks';
import { additionsTo, DAY_FIELDS } from '../../visits/days';
import { siteCollection, type Site } from '../sites';
import type { Tally } from '../tally';
import commitSource from './commit-lines.lua?raw';
import {
  createCountedLines,
  hasLostFingerprints,
  hourOf,
  isCounted,
  sharedByChance,
  wasLive,
} from './counted-lines';
import type { Comparison, CountedDay } from './counted-lines';
import { createOccurrences, packFingerprints } from './fingerprints';
import type { LogLine } from './lines';
import { createOldLogFinder } from './old-logs';
import { addProblem, addSummary, addTime, emptySummary, type Summary } from './summary';

const commitLines = defineScript<0 | 1>([expectTypes, incrementsSource, commitSource]);

/** Keeps one commit to a few milliseconds of Redis's time. */
const COMMIT_SIZE = 12_000;
/** What the keys and blocks of one more hour add to that size. */
const HOUR_SIZE = 30;

/** What to do with lines that may be counted already, instead of stopping. */
export type Overlap = 'skip' | 'count';

/** What all the files of one import share. */
export interface Import {
  database: Database;
  site: Site;
  logFormat: string;
  tally: Tally;
  overlap?: Overlap;
  summary: Summary;
  /** The UTC days whose blocks are yet to be joined. */
  writtenDays: Set<Day>;
}

const CHOICE =
  'The import stopped there. Choose to leave such lines out (--overlap skip) or, if they are other requests, to add them (--overlap count).';

/** Why a line without a fingerprint may have been counted all the same. */
function doubtAbout(
  line: LogLine,
  time: number,
  day: CountedDay,
  hasFingerprints: boolean,
): string | undefined {
  if (wasLive(day, time))
    return 'counted the requests of that minute as they happened, by syslog or from its own server.';
  if (!hasFingerprints)
    return `has passed its budget of memory, and no longer knows which lines of ${day.day} it has counted.`;
  if (line.earlier === 'perhaps counted')
    return 'counted a log with release 0.1.0 that shares lines with this one, but not in one piece, as after grep or sort. Import that log unchanged first.';
  return undefined;
}

/** Some lines, decided and added up, that wait to be written. */
interface Commit {
  lines: LogLine[];
  summary: Summary;
  days: Day[];
  call?: { keys: string[]; args: [string, Buffer] };
}

/**
 * Takes the lines of one file from its first on, and counts those that the site has not had as often. So wherever
 * this stops, reading the file again counts every line once. After a failure the counter is spent.
 */
export function createLogCounter(run: Import, file: string) {
  const { database, site, tally, overlap } = run;
  const collection = siteCollection(database.keys, site);
  const countedLines = createCountedLines(database, site);
  const occurrences = createOccurrences();
  const markOldLogs = createOldLogFinder();
  /** The commits that are under way, which go one after another. */
  let committed = Promise.resolve();
  let wasOvertaken = false;

  function encode(increments: Increments, fresh: Map<number, LogLine[]>, comparison: Comparison) {
    const days = new Map<CountedDay, string>();
    for (const [hour, { day }] of comparison) {
      const lines = fresh.get(hour);
      if (!lines) continue;
      const { fields } = additionsTo(increments, collection, day.day);
      fields.set(...encodeBlock({ kind: 'lines', hour: hour % 24, fingerprints: packFingerprints(lines) }));
      if (days.has(day)) continue;
      days.set(day, day.revision);
      // The next commit is prepared before this one is answered, and holds only if this one does.
      fields.set(DAY_FIELDS.revision, (day.revision = randomUUID()));
    }
    const [encoded] = increments.encode();
    const call = encoded && {
      keys: [...[...days.keys()].map(({ key }) => key), ...encoded.keys],
      args: packArguments([`${days.size}`, ...days.values(), ...encoded.args]),
    };
    return { call, days: [...days.keys()].map(({ day }) => day) };
  }

  /** Decides on as many of the lines as fit one commit. It stops early before a line that is in doubt. */
  function prepare(lines: LogLine[], comparison: Comparison): Commit & { refusal?: RubricError } {
    const increments = new Increments();
    const summary = emptySummary();
    const fresh = new Map<number, LogLine[]>();
    let refusal: RubricError | undefined;
    const isSecondServers = overlap === 'count' ? sharedByChance(comparison, lines) : undefined;
    let taken = 0;
    let current: { hour: number; day: CountedDay; isEmpty: boolean; hasFingerprints: boolean } | undefined;

    for (const line of lines) {
      if (increments.size + HOUR_SIZE * fresh.size >= COMMIT_SIZE) break;
      taken++;
      const { parsed } = line;
      if (typeof parsed === 'string') {
        addProblem(summary, { file, line: line.number, reason: parsed });
        continue;
      }
      const hour = hourOf(parsed.time);
      if (current?.hour !== hour) {
        const found = comparison.get(hour);
        if (!found) throw new RubricError('internal', 'An hour was not compared.');
        current = {
          hour,
          day: found.day,
          isEmpty: found.counts.size === 0,
          hasFingerprints: !hasLostFingerprints(found.day),
        };
      }
      addTime(summary, parsed.time);
      if (!current.isEmpty && isCounted(comparison, line) && !isSecondServers?.has(line)) {
        summary.known++;
        continue;
      }
      const doubt =
        line.earlier !== 'counted' && doubtAbout(line, parsed.time, current.day, current.hasFingerprints);
      if (doubt && !overlap) {
        refusal = new RubricError(
          'bad-input',
          `${file}, line ${line.number}: ${site.name} ${doubt} ${CHOICE}`,
        );
        taken--;
        break;
      }
      // A line that is left out gets its fingerprint too, so that the next import does not ask again.
      const ofHour = fresh.get(hour);
      if (ofHour) ofHour.push(line);
      else fresh.set(hour, [line]);
      if (line.earlier === 'counted' || (doubt && overlap === 'skip')) summary.known++;
      else {
        summary.accepted++;
        if (tally(increments, parsed) === 'view') summary.pageViews++;
      }
    }
    return { lines: lines.slice(0, taken), summary, refusal, ...encode(increments, fresh, comparison) };
  }

  /** Returns false if someone else has added lines to one of its days since they were read. */
  async function send({ call, summary, days }: Commit): Promise<boolean> {
    if (call && (await commitLines(database.redis, call)) === 0) return false;
    addSummary(run.summary, summary);
    for (const day of days) run.writtenDays.add(day);
    return true;
  }

  /** One of two imports always gets through, and the other then decides on its lines again. */
  async function sendOrDecideAgain(first: Commit): Promise<void> {
    let left = (await send(first)) ? [] : first.lines;
    while (left.length > 0) {
      wasOvertaken = true;
      countedLines.refresh();
      const commit = prepare(left, await countedLines.comparisonFor(left));
      if (!(await send(commit))) continue;
      if (commit.refusal) throw commit.refusal;
      left = left.slice(commit.lines.length);
    }
  }

  async function add(lines: LogLine[]): Promise<void> {
    for (const line of lines)
      if (typeof line.parsed !== 'string') line.occurrence = occurrences.add(hourOf(line.parsed.time), line);
    occurrences.packIdle();

    for (let left = lines; left.length > 0;) {
      if (wasOvertaken) await committed;
      wasOvertaken = false;
      const comparison = await countedLines.comparisonFor(left);
      if (left === lines) {
        const oldLogs = [...comparison.values()].flatMap(({ day }) => day.oldLogs);
        markOldLogs(lines, oldLogs, (line) => isCounted(comparison, line));
      }
      const commit = prepare(left, comparison);
      left = left.slice(commit.lines.length);
      // Only the commit before is waited for, so Redis works on one while the next is added up.
      await committed;
      committed = sendOrDecideAgain(commit);
      // A failure is met where `committed` is next awaited.
      committed.catch(() => undefined);
      if (commit.refusal) return committed.then(() => Promise.reject(commit.refusal as Error));
      // The turn of the event loop sends it.
      await new Promise(setImmediate);
    }
  }

  /** Waits until all that was added is in Redis. What others count meanwhile is read before the next lines. */
  const flush = () => committed.then(countedLines.refresh);

  return { add, flush };
}
