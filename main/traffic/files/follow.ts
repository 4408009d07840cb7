import { open, readdir, stat, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isPassingRefusal, toRubricError } from '../../failures';
import { unlessMissing } from '../../stored-file';
import type { Import } from './import';
import { CHUNK_BYTES, createLineReader } from './lines';
import { createLogCounter } from './log-counter';
import { readLog, tidyUp, type LogSource } from './read-log';

const POLL_MS = 200;
const POLLS_PER_BUDGET_CHECK = 300;
const RETRY_MS = 1000;
/** File times come from a coarser clock than ours. */
const FILE_CLOCK_LAG_MS = 100;
/** A server writes to the renamed file until it is told to reopen its log. */
const ROTATED_PATIENCE_MS = 60_000;
/** Each read begins this far back. If those bytes have changed, the file was truncated, even if it has grown since. */
const OVERLAP_BYTES = 4096;

/** What logrotate appends to a name: `.1`, `-20240131`, either with `.gz`. */
const ROTATED_SUFFIX = /^[.-]\d[\d_-]*(?:\.gz)?$/;

/** Reads one open file from its start, and on each call of `drain` what has been added. */
function createTail(run: Import, name: string, handle: FileHandle) {
  const buffer = Buffer.allocUnsafe(OVERLAP_BYTES + CHUNK_BYTES);
  const reader = createLineReader(run.logFormat);
  const counter = createLogCounter(run, name);
  let position = 0;
  let overlap = Buffer.alloc(0);

  async function drain(signal: AbortSignal): Promise<'grown' | 'same' | 'truncated'> {
    const start = position;
    do {
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, position - overlap.length);
      const bytes = buffer.subarray(0, bytesRead);
      if (!bytes.subarray(0, overlap.length).equals(overlap)) return counter.flush().then(() => 'truncated');
      if (bytesRead === overlap.length) break;
      const lines = reader.push(bytes.subarray(overlap.length));
      position += bytesRead - overlap.length;
      overlap = Buffer.from(bytes.subarray(-OVERLAP_BYTES));
      await counter.add(lines);
    } while (!signal.aborted);
    await counter.flush();
    return position > start ? 'grown' : 'same';
  }
  return { drain, end: () => counter.add(reader.end()).then(counter.flush) };
}

interface Followed {
  handle: FileHandle;
  tail: ReturnType<typeof createTail>;
  grownAt: number;
}

interface FollowOptions {
  signal: AbortSignal;
  /** When the import began, in epoch milliseconds. Files that were rotated away before are not its business. */
  since: number;
  /** After each look at the file, with what keeps it from being counted, if anything does. */
  onPoll: (trouble?: string) => void;
}

/**
 * Counts what is added to a file until the signal ends it. A log is known by its content, so reading one again is
 * always safe, and is the answer to every surprise: a truncation, an outage of Redis.
 */
export async function followLog(run: Import, source: LogSource, options: FollowOptions): Promise<void> {
  const { signal, onPoll } = options;
  /** By inode: the file that has the name now, and those that had it lately. */
  const files = new Map<bigint, Followed>();
  let caughtUpTo = options.since - FILE_CLOCK_LAG_MS;
  let rotated = true;
  let polls = 0;

  async function openCurrent(): Promise<bigint | undefined> {
    const handle = await open(source.path).catch(unlessMissing);
    if (!handle) return undefined;
    const { ino } = await handle.stat({ bigint: true });
    if (files.has(ino)) return handle.close().then(() => ino);
    files.set(ino, { handle, tail: createTail(run, source.name, handle), grownAt: Date.now() });
    rotated = true;
    return ino;
  }

  /** Lines that were rotated away between two looks are now in a file beside this one. */
  async function catchUp() {
    const started = Date.now();
    const { dir, base } = path.parse(path.resolve(source.path));
    for (const name of await readdir(dir)) {
      if (!name.startsWith(base) || !ROTATED_SUFFIX.test(name.slice(base.length))) continue;
      const file = path.join(dir, name);
      const found = await stat(file, { bigint: true }).catch(unlessMissing);
      if (!found?.isFile() || files.has(found.ino) || found.mtimeMs < caughtUpTo) continue;
      await readLog(run, { path: file, name, isFile: true }, { signal }).catch((thrown: unknown) => {
        // It is still being compressed, or is gone already.
        if (toRubricError(thrown).code !== 'bad-input') throw thrown;
      });
    }
    [caughtUpTo, rotated] = [started - FILE_CLOCK_LAG_MS, false];
  }

  async function poll() {
    const current = await openCurrent();
    for (const [inode, file] of files) {
      const change = await file.tail.drain(signal);
      if (change === 'truncated') [file.tail, rotated] = [createTail(run, source.name, file.handle), true];
      if (change !== 'same' || inode === current) file.grownAt = Date.now();
      if (Date.now() - file.grownAt < ROTATED_PATIENCE_MS) continue;
      await file.tail.end();
      files.delete(inode);
      await file.handle.close();
    }
    if (rotated && !signal.aborted) await catchUp();
    await tidyUp(run, { checksBudget: ++polls % POLLS_PER_BUDGET_CHECK === 0 });
  }

  try {
    for (let last = false; !last;) {
      // One more look follows the signal, so that a clean stop leaves nothing behind.
      last = signal.aborted;
      let trouble;
      try {
        await poll();
      } catch (thrown) {
        const error = toRubricError(thrown);
        if (!['offline', 'cancelled'].includes(error.code) && !isPassingRefusal(error)) throw error;
        for (const file of files.values()) file.tail = createTail(run, source.name, file.handle);
        [trouble, rotated] = [error.message, true];
      }
      onPoll(trouble);
      await sleep(trouble ? RETRY_MS : POLL_MS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    await Promise.all([...files.values()].map(({ handle }) => handle.close()));
  }
}
