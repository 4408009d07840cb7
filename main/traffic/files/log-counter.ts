import { setImmediate as nextTurn } from 'node:timers/promises';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import expectTypes from '../../redis/expect-types.lua?raw';
import { Increments } from '../../redis/increments';
import incrementsSource from '../../redis/increments.lua?raw';
import { defineScript } from '../../redis/script';
import type { Parsed } from '../formats/fields';
import type { LineParser } from '../formats/line';
import type { Site } from '../sites';
import type { Tally } from '../tally';
import { SECONDS } from '../windows';
import commitSource from './commit-lines.lua?raw';
import {
  checksumAt,
  checksumOf,
  headerOf,
  isWitness,
  matches,
  readLogRecord,
  type LogRecord,
} from './log-record';
import packedArguments from './packed-arguments.lua?raw';
import { addProblem, addSummary, addTime, emptySummary, type Summary } from './summary';

const commitLines = defineScript<number>([packedArguments, expectTypes, incrementsSource, commitSource]);

function pack(args: (string | number)[]): [string] {
  const texts = args.map((value) => (typeof value === 'string' ? value : String(value)));
  const json = JSON.stringify(texts);
  // cjson refuses half a surrogate pair, which a JSON log can spell and JSON.stringify escapes.
  return [json.includes('\\ud') ? JSON.stringify(texts.map((text) => text.toWellFormed())) : json];
}

/** Keeps one commit to a few milliseconds of Redis's time. */
const BATCH_SIZE = 3000;
/** The increments hold on to the text that their names were cut from. */
const BATCH_CHARACTERS = 8_000_000;
/** Lines from a pipe may be the last for a long time. */
const IDLE_MS = 200;

/** What all the files of one import share. */
export interface Import {
  database: Database;
  site: Site;
  parse: LineParser;
  tally: Tally;
  summary: Summary;
}

const newBatch = () => ({
  increments: new Increments(),
  summary: emptySummary(),
  witnesses: '',
  lastLine: '',
  characters: 0,
});

/** In a file, a line that is cut off is damage. */
export const whole = (parsed: Parsed): Parsed =>
  typeof parsed !== 'string' && parsed.cutOff ? 'The line is cut off.' : parsed;

/**
 * Takes the lines of one log from its first on, passes over those that its record in Redis covers, and counts the
 * rest. Each commit moves the record together with the counters, so wherever this stops, reading the log again
 * counts every line once. After a failure the counter is spent.
 */
export function createLogCounter({ database, site, parse, tally, summary }: Import, file: string) {
  const expiry = Math.max(site.keepDays * SECONDS.day, site.keepHours * SECONDS.hour);
  /** As Redis will have it once the commits under way are done. */
  let record: LogRecord | undefined;
  /** Among the record's lines, which leave out blank ones. */
  let position = 0;
  let lineNumber = 0;
  let read = 0;
  /** Lines since the last witness. The next one tells whether they are the record's. */
  let unproven: [line: string, number: number][] = [];
  let batch = newBatch();
  let committed: Promise<void> = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  function count(line: string, number: number) {
    if (isWitness(++position)) batch.witnesses += checksumOf(line);
    batch.lastLine = line;
    batch.characters += line.length;
    const parsed = whole(parse(line));
    if (typeof parsed === 'string') {
      addProblem(batch.summary, { file, line: number, reason: parsed });
      return;
    }
    batch.summary.accepted++;
    if (tally(batch.increments, parsed) === 'view') batch.summary.pageViews++;
    addTime(batch.summary, parsed.time);
  }

  async function recognise(line: string, number: number): Promise<void> {
    record ??= await readLogRecord(database, site.name, '', line);
    if (position >= record.lines) {
      count(line, number);
      return;
    }
    unproven.push([line, number]);
    const checksum = checksumAt(record, ++position);
    if (checksum === undefined) return;

    const lines = unproven;
    unproven = [];
    if (matches(line, checksum)) {
      const parsed = parse(line);
      if (typeof parsed !== 'string') addTime(summary, parsed.time);
      return;
    }
    // Another log that began like the recorded one. From where they part, it has a record of its own.
    const origin = `${record.id} ${position - lines.length}`;
    record = await readLogRecord(database, site.name, origin, lines[0]?.[0] ?? line);
    position = 0;
    for (const entry of lines) await recognise(...entry);
  }

  function commit() {
    // Nothing is written about a file until one of its lines has proved it a log.
    if (!record || batch.lastLine === '' || (record.lines === 0 && batch.summary.accepted === 0)) return;
    const { increments, witnesses, lastLine, summary: part } = batch;
    batch = newBatch();
    const before = headerOf(record);
    record = { ...record, lines: position, last: checksumOf(lastLine) };
    const [{ keys, args } = { keys: [], args: [] }] = increments.encode();
    const call = {
      keys: [database.keys.trafficLog(site.name, record.id), ...keys],
      args: pack([before, headerOf(record), witnesses, expiry, ...args]),
    };
    committed = committed.then(async () => {
      if ((await commitLines(database.redis, call)) === 0)
        throw new RubricError('conflict', `Another import is counting ${file}. Nothing was counted twice.`);
      addSummary(summary, part);
    });
    // The failure is met where `committed` is next awaited.
    committed.catch(() => undefined);
  }

  async function add(lines: string[]): Promise<void> {
    clearTimeout(idle);
    for (const line of lines) {
      lineNumber++;
      if (line.trim() === '') continue;
      read++;
      if (record && position >= record.lines) count(line, lineNumber);
      else await recognise(line, lineNumber);
      if (batch.increments.size < BATCH_SIZE && batch.characters < BATCH_CHARACTERS) continue;
      // Redis works on one batch while the next is added up. The turn of the event loop sends it.
      const earlier = committed;
      commit();
      await earlier;
      await nextTurn();
    }
    idle = setTimeout(commit, IDLE_MS).unref();
  }

  function flush(): Promise<void> {
    clearTimeout(idle);
    commit();
    return committed;
  }

  return {
    add,
    flush,
    /** How many lines were not blank. */
    read: () => read,
    /** Takes what follows the last newline. If that is unreadable it may be half written, and stays uncounted. */
    async end(rest: string): Promise<void> {
      const parsed = rest.trim() === '' ? undefined : whole(parse(rest));
      if (typeof parsed === 'object') await add([rest]);
      await flush();
      if (record?.lines === 0) addSummary(summary, batch.summary);
      if (typeof parsed !== 'string') return;
      read++;
      addProblem(summary, { file, line: lineNumber + 1, reason: parsed });
    },
  };
}
