import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import expectTypes from '../../redis/expect-types.lua?raw';
import { Increments, packArguments } from '../../redis/increments';
import incrementsSource from '../../redis/increments.lua?raw';
import { defineScript } from '../../redis/script';
import type { Parsed } from '../formats/fields';
import type { LineParser } from '../formats/line';
import { historySeconds, type History } from '../history';
import type { Site } from '../sites';
import type { Tally } from '../tally';
import commitSource from './commit-lines.lua?raw';
import { extend, headerOf, type LogRecord } from './log-record';
import { addProblem, addSummary, addTime, emptySummary, type Summary } from './summary';

const commitLines = defineScript<number>([expectTypes, incrementsSource, commitSource]);

/** Keeps one commit to a few milliseconds of Redis's time. */
const BATCH_SIZE = 2000;
/** The increments hold on to the text that their names were cut from. */
const BATCH_CHARACTERS = 8_000_000;

/** What to do with lines that may be counted already, instead of stopping. */
export type Overlap = 'skip' | 'count';

/** What all the files of one import share. */
export interface Import {
  database: Database;
  site: Site;
  parse: LineParser;
  tally: Tally;
  overlap?: Overlap;
  summary: Summary;
}

const newBatch = (record: LogRecord) => ({
  increments: new Increments(),
  summary: emptySummary(),
  lines: extend(record),
  characters: 0,
  admitted: 0,
});

/** Adds lines to the end of a log's record. Each commit moves the record together with the counts of those lines. */
export function createLogWriter(run: Import, file: string, history: History, start: LogRecord) {
  const { database, site, tally, overlap, summary } = run;
  /** As Redis will have it once the commits under way are done. */
  let record = start;
  let batch = newBatch(record);
  /** Nothing is written about a file until one of its lines has proved it a log. */
  let isLog = record.lines > 0;
  let committed: Promise<void> = Promise.resolve();

  /** Whether the requests of this minute are to be counted. It is asked only when the minute changes. */
  function admits(time: number, line: number): boolean {
    isLog = true;
    if (overlap !== 'count' && history.wasLive(time)) {
      if (overlap === 'skip') return false;
      throw new RubricError(
        'bad-input',
        `${file}, line ${line}: ${site.name} counted the requests of that minute as they happened, by syslog or from its own server. The import stopped there. Choose to leave such minutes out (--overlap skip) or, if this log is another server's, to add them (--overlap count).`,
      );
    }
    history.noteLog(batch.increments, time, record.id);
    addTime(batch.summary, time);
    batch.admitted = time;
    return true;
  }

  function count(text: string, line: number, parsed: Parsed): void {
    if (typeof parsed === 'string') addProblem(batch.summary, { file, line, reason: parsed });
    else if (parsed.time === batch.admitted || admits(parsed.time, line)) {
      batch.summary.accepted++;
      if (tally(batch.increments, parsed) === 'view') batch.summary.pageViews++;
    }
    batch.lines.add(text);
    batch.characters += text.length;
  }

  function commit(): Promise<void> {
    if (batch.characters === 0 || !isLog) return committed;
    const { increments, lines, summary: part } = batch;
    const [longer, witnesses] = lines.result();
    const [{ keys, args } = { keys: [], args: [] }] = increments.encode();
    const call = {
      keys: [database.keys.trafficLog(site.name, record.id), ...keys],
      args: packArguments(
        [headerOf(record), headerOf(longer), witnesses, `${historySeconds(site)}`, ...args],
      ),
    };
    [record, batch] = [longer, newBatch(longer)];
    committed = committed.then(async () => {
      if ((await commitLines(database.redis, call)) === 0)
        throw new RubricError('conflict', `Another import is counting ${file}. Nothing was counted twice.`);
      addSummary(summary, part);
    });
    // The failure is met where `committed` is next awaited.
    committed.catch(() => undefined);
    return committed;
  }

  return {
    count,
    commit,
    isFull: () => batch.increments.size >= BATCH_SIZE || batch.characters >= BATCH_CHARACTERS,
    /** Commits, but waits only for the commit before, so that Redis works on one batch while the next is added up. */
    async commitAhead(): Promise<void> {
      const earlier = committed;
      void commit();
      await earlier;
      // The turn of the event loop sends it.
      await new Promise(setImmediate);
    },
    /** Returns how many lines the record then has. */
    async close(): Promise<number> {
      await commit();
      addSummary(summary, batch.summary);
      return record.lines;
    },
  };
}

export type LogWriter = ReturnType<typeof createLogWriter>;
