import { RubricError } from '../../../common/errors';
import { kindOfVisit } from '../../visitors/visitor';
import { whole, type Parsed } from '../formats/fields';
import { createHistory, type Place } from '../history';
import { findKnownStretch, type Passage, type Sighting } from './known-stretch';
import { checksumAt, checksumOf, logId, matches, readLogRecord, witnessAfter } from './log-record';
import { createLogWriter, type Import, type LogWriter } from './log-writer';
import { createSeamFinder } from './seams';
import { addProblem, addTime } from './summary';

/**
 * Where other logs have lines of the same day, a line is counted only once some thousands after it have been seen. A
 * stretch that is found near the end of those could not be checked, so it is left to the next look.
 */
const SIGHT = 4096;
const REACH = 3072;
const STEP = 1024;
/** Lines from a pipe may be the last for a long time. */
const IDLE_MS = 200;

interface Line extends Sighting {
  number: number;
  parsed?: Parsed;
}

/** The last line that is dealt with, in the record that a file is in. A record leaves out blank lines. */
interface Progress extends Place {
  /** The position at which the file entered the record. */
  from: number;
  writer: LogWriter;
}

const isAtEnd = ({ record, position }: Place) => position >= record.lines;

/** A record that a file fills from its start holds nothing that the file could repeat. */
const ownLog = (here: Progress) => (here.from === 0 && isAtEnd(here) ? here.record.id : undefined);

/**
 * Takes the lines of one file from its first on, passes over those that records in Redis cover, and adds the rest to
 * the record that it is in. So wherever this stops, reading the file again counts every line once. After a failure
 * the counter is spent.
 */
export function createLogCounter(run: Import, file: string) {
  const { database, site, parse, summary } = run;
  const history = createHistory(database, site);
  const isSeam = createSeamFinder();
  let place: Progress | undefined;
  const passed: Passage[] = [];
  const waiting: Line[] = [];
  let [lineNumber, read] = [0, 0];
  let working: Promise<void> = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  async function enter(id: string, position = 0): Promise<Progress> {
    if (place) {
      const lines = await place.writer.close();
      passed.push({ id: place.record.id, from: place.from, to: isAtEnd(place) ? lines : place.position });
    }
    const record = await readLogRecord(database, site.name, id);
    return (place = {
      record,
      position,
      from: position,
      writer: createLogWriter(run, file, history, record),
    });
  }

  /** At a seam another log begins, unless the file has been there before. */
  const beginsLog = (text: string, parsed: Parsed) =>
    isSeam(parsed) && ![place?.record, ...passed].some((been) => been?.id === logId(text));

  async function lookAhead(here: Progress, last: boolean) {
    const lines = waiting.slice(0, SIGHT);
    for (const line of lines) {
      if (line.parsed !== undefined) continue;
      const parsed = (line.parsed = whole(parse(line.text)));
      if (typeof parsed === 'string') continue;
      if (history.hasLogs(parsed.time) === undefined) await history.load(parsed.time, ownLog(here));
      if (history.hasLogs(parsed.time)) line.twin = history.placeOf(checksumOf(line.text));
      line.byPerson = line.twin && kindOfVisit(parsed) === 'person';
    }
    const current = { id: here.record.id, from: here.from, to: isAtEnd(here) ? Infinity : here.position };
    return findKnownStretch(lines, last ? SIGHT : REACH, [...passed, current]);
  }

  function stopInDoubt(index: number): void {
    if (run.overlap === 'count') return;
    throw new RubricError(
      'bad-input',
      `${file}, line ${waiting[index]?.number ?? lineNumber}: it shares lines with a log that ${site.name} has counted, but not in one piece, as after grep or sort. The import stopped before them. Import the unchanged log or, if these are other requests, choose to add them (--overlap count).`,
    );
  }

  /** The next witness tells whether the lines up to it are the record's. Returns false until it has been read. */
  async function passOver(here: Progress, last: boolean): Promise<boolean> {
    const { record, position } = here;
    const distance = witnessAfter(record, position) - position;
    const [first, witness] = [waiting[0], waiting[distance - 1]];
    if (!first || !witness) return false;
    if (matches(witness.text, checksumAt(record, position + distance))) {
      const parsed = parse(witness.text);
      if (typeof parsed !== 'string') addTime(summary, parsed.time);
      isSeam(parsed);
      waiting.splice(0, distance);
      here.position += distance;
      return true;
    }
    // Another log began like the recorded one. From where they part, it has a record of its own.
    const branch = logId(first.text, `${record.id} ${position}`);
    if (distance > 1 && (await readLogRecord(database, site.name, branch)).lines === 0) {
      const { stretch } = await lookAhead(here, last);
      if (stretch && stretch.index < distance) {
        waiting.splice(0, stretch.index);
        await enter(stretch.record.id, stretch.position);
        return true;
      }
      stopInDoubt(0);
    }
    await enter(branch);
    return true;
  }

  async function countAhead(here: Progress, last: boolean): Promise<void> {
    const { stretch, doubtful } = await lookAhead(here, last);
    if (doubtful !== undefined) stopInDoubt(doubtful);
    const lines = waiting.splice(0, stretch?.index ?? (last ? SIGHT : STEP));
    for (const [at, { text, number, parsed = '' }] of lines.entries()) {
      if (beginsLog(text, parsed)) {
        waiting.unshift(...lines.slice(at));
        await enter(logId(text));
        return;
      }
      here.writer.count(text, number, parsed);
      if (here.writer.isFull()) await here.writer.commitAhead();
    }
    if (stretch) await enter(stretch.record.id, stretch.position);
  }

  /** Deals with the waiting lines: all that it can, or only those that have enough others after them. */
  async function settle(all: boolean): Promise<void> {
    while (place && waiting.length > (all ? 0 : SIGHT)) {
      const last = waiting.length <= SIGHT;
      if (isAtEnd(place)) await countAhead(place, last);
      else if (!(await passOver(place, last))) return;
    }
  }

  /** What still waits at the end has no witness, and is taken as the record's up to any seam in it. */
  async function findLastSeam(): Promise<void> {
    const first = waiting.find(({ text }) => beginsLog(text, parse(text)));
    if (!first) return;
    waiting.splice(0, waiting.indexOf(first));
    await enter(logId(first.text));
    await settle(true);
  }

  async function take(lines: string[]): Promise<void> {
    let minute = 0;
    /** With no other log on its day, a line is new. */
    let alone = true;
    for (const text of lines) {
      lineNumber++;
      if (text.trim() === '') continue;
      read++;
      const here = place ?? (await enter(logId(text)));
      if (waiting.length === 0 && isAtEnd(here)) {
        const parsed = whole(parse(text));
        if (typeof parsed !== 'string' && parsed.time !== minute) {
          minute = parsed.time;
          if (history.hasLogs(minute) === undefined) await history.load(minute, ownLog(here));
          alone = !history.hasLogs(minute);
        }
        if (beginsLog(text, parsed)) await enter(logId(text));
        else if (alone) {
          here.writer.count(text, lineNumber, parsed);
          if (here.writer.isFull()) await here.writer.commitAhead();
          continue;
        }
      }
      if (waiting.push({ text, number: lineNumber }) > SIGHT + STEP) await settle(false);
    }
  }

  /** One step at a time, and none after a failure, though what was counted before it is saved. */
  function inTurn(step: () => Promise<void>): Promise<void> {
    clearTimeout(idle);
    working = working.then(step).catch(async (error: unknown) => {
      await place?.writer.commit();
      throw error;
    });
    return working;
  }

  const flush = () =>
    inTurn(async () => {
      await settle(true);
      await place?.writer.commit();
      history.unload();
    });

  async function add(lines: string[]): Promise<void> {
    await inTurn(() => take(lines));
    // A failure is met again by the next step.
    idle = setTimeout(() => void flush().catch(() => undefined), IDLE_MS).unref();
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
      await inTurn(findLastSeam);
      await place?.writer.close();
      if (typeof parsed !== 'string') return;
      read++;
      addProblem(summary, { file, line: lineNumber + 1, reason: parsed });
    },
  };
}
