import { Commit } from './commit';
import { createCountedLines, hourOf, isCounted, recogniseUnended } from './counted-lines';
import { createOccurrences } from './fingerprints';
import type { Import } from './import';
import type { LogLine } from './lines';
import { createOldLogFinder } from './old-logs';
import { setAside } from './set-aside';

/** A log of release 0.1.0 shows only in a long stretch, so on its days this many lines are looked at together. */
const LINES_FOR_OLD_LOGS = 8000;

/**
 * Takes the lines of one file from its first on, and counts those that the site has not had as often. So wherever
 * this stops, reading the file again counts every line once. After a failure the counter is spent.
 */
export function createLogCounter(run: Import, file: string) {
  const countedLines = createCountedLines(run.database, run.site);
  const occurrences = createOccurrences();
  const markOldLogs = createOldLogFinder();
  let waiting: LogLine[] = [];
  let open = new Commit(run, file);
  /** What the open commit has taken, in case it must be decided again. */
  let taken: (() => LogLine[])[] = [];
  /** The commit that is under way. */
  let written = Promise.resolve();
  let wasOvertaken = false;

  /** One of two imports always gets through, and the other then decides on its lines again. */
  async function decideAgain(lines: LogLine[]): Promise<void> {
    for (let left = lines; left.length > 0;) {
      wasOvertaken = true;
      countedLines.refresh();
      const commit = new Commit(run, file);
      const rest = commit.take(left, await countedLines.comparisonFor(left));
      if (!(await commit.seal()())) continue;
      if (commit.refusal) throw commit.refusal;
      left = rest;
    }
  }

  async function writeOpen(): Promise<void> {
    const { refusal } = open;
    const batches = taken;
    const write = open.seal();
    open = new Commit(run, file);
    taken = [];
    occurrences.packIdle();
    countedLines.dropIdle();
    // Only the commit before is waited for, so Redis works on one while the next is added up.
    await written;
    written = write().then((isWritten) =>
      isWritten ? undefined : decideAgain(batches.flatMap((restore) => restore())),
    );
    // A failure is met where `written` is next awaited.
    written.catch(() => undefined);
    // After a race the next commit would rest on what has proved wrong. Else a turn of the event loop sends this one.
    await (wasOvertaken || refusal ? written : new Promise(setImmediate));
    wasOvertaken = false;
    if (refusal) throw refusal;
  }

  function numberOccurrences(lines: LogLine[]): void {
    for (const line of lines)
      if (typeof line.parsed !== 'string') line.occurrence = occurrences.add(hourOf(line.parsed.time), line);
  }

  async function takeWaiting(fewestForOldLogs: number): Promise<void> {
    let comparison = await countedLines.comparisonFor(waiting);
    const oldLogs = [...comparison.values()].flatMap(({ day }) => day.oldLogs);
    if (oldLogs.length > 0 && waiting.length < fewestForOldLogs) return;
    let left = waiting;
    waiting = [];
    recogniseUnended(comparison, left);
    numberOccurrences(left);
    markOldLogs(left, oldLogs, (line) => isCounted(comparison, line));
    for (;;) {
      const rest = open.take(left, comparison);
      taken.push(setAside(left.slice(0, left.length - rest.length)));
      if (rest.length === 0) return;
      left = rest;
      await writeOpen();
      comparison = await countedLines.comparisonFor(left);
    }
  }

  function add(lines: LogLine[]): Promise<void> {
    waiting = waiting.concat(lines);
    return takeWaiting(LINES_FOR_OLD_LOGS);
  }

  /** Waits until all that was added is in Redis. What others count meanwhile is read before the next lines. */
  async function flush(): Promise<void> {
    await takeWaiting(0);
    await writeOpen();
    await written;
    countedLines.refresh();
  }

  return { add, flush };
}
