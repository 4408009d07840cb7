import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { joinBlocks, keepWithinBudget } from '../../visits/tidy';
import { siteCollection } from '../sites';
import type { Import } from './import';
import { CHUNK_BYTES, createLineReader, unpacked } from './lines';
import { createLogCounter } from './log-counter';
import { createScreening } from './screening';

export interface LogSource {
  /** A path, or `-` for standard input. */
  path: string;
  /** As messages call it. */
  name: string;
  /** Unlike a pipe, a file can be read again. */
  isFile: boolean;
}

export const STANDARD_INPUT = '-';

const DAYS_AT_ONCE = 8;
const SCREENING_BYTES = 16_384;
/** Lines from a pipe may be the last for a long time, so they wait no longer than this for others. */
const IDLE_MS = 100;

/** Waiting for another thread to read costs more than the reading, and an import has its thread to itself. */
async function* readFile(path: string, signal: AbortSignal, chunkBytes: number): AsyncGenerator<Buffer> {
  const descriptor = openSync(path, 'r');
  const buffer = Buffer.allocUnsafe(chunkBytes);
  try {
    for (let size; (size = readSync(descriptor, buffer)) > 0;) {
      signal.throwIfAborted();
      yield buffer.subarray(0, size);
      await nextTurn();
    }
  } finally {
    closeSync(descriptor);
  }
}

interface ReadOptions {
  signal: AbortSignal;
  onProgress?: (bytesRead: number) => void;
}

/** Each chunk is valid only until the next is asked for. */
function open(
  { path, name, isFile }: LogSource,
  { signal, onProgress }: ReadOptions,
  chunkBytes = CHUNK_BYTES,
) {
  async function* bytes() {
    const pipe = () =>
      addAbortSignal(signal, path === STANDARD_INPUT ? process.stdin : createReadStream(path));
    let total = 0;
    for await (const chunk of isFile
      ? readFile(path, signal, chunkBytes)
      : (pipe() as AsyncIterable<Buffer>)) {
      yield chunk;
      onProgress?.((total += chunk.length));
    }
  }
  return unpacked(name, bytes());
}

/** Reads only as far as it takes to tell that the file is a log. */
export async function screenLog(logFormat: string, source: LogSource, signal: AbortSignal) {
  const screening = createScreening(source.name);
  const reader = createLineReader(logFormat);
  for await (const chunk of open(source, { signal }, SCREENING_BYTES))
    if (screening.add(reader.push(chunk), reader.isOverlong())) return;
  screening.add(reader.end());
  screening.end();
}

/** Joins the blocks that an import has written, and keeps the site within its budget. */
export async function tidyUp({ database, site, writtenDays }: Import, { checksBudget = true } = {}) {
  const collection = siteCollection(database.keys, site);
  const days = [...writtenDays];
  writtenDays.clear();
  const fewAtOnce = pLimit(DAYS_AT_ONCE);
  await Promise.all(days.map((day) => fewAtOnce(() => joinBlocks(database, collection, day))));
  if (checksBudget) await keepWithinBudget(database, collection);
}

/** Counts a log to its end. With `growing`, a last line without a newline is left for later. */
export async function readLog(run: Import, source: LogSource, options: ReadOptions & { growing?: boolean }) {
  const screening = createScreening(source.name);
  const reader = createLineReader(run.logFormat);
  const counter = createLogCounter(run, source.name);
  let counting = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  /** After a failure nothing more is counted, and each later call meets the same failure. */
  const inTurn = (step: () => Promise<void>) => (counting = counting.then(step));
  function flush(): Promise<void> {
    clearTimeout(idle);
    idle = undefined;
    return inTurn(counter.flush);
  }

  try {
    for await (const chunk of open(source, options)) {
      const lines = reader.push(chunk);
      screening.add(lines, reader.isOverlong());
      await inTurn(() => counter.add(lines));
      if (!source.isFile) idle ??= setTimeout(() => void flush().catch(() => undefined), IDLE_MS);
    }
    const last = options.growing ? [] : reader.end();
    screening.add(last);
    screening.end();
    await inTurn(() => counter.add(last));
  } finally {
    // A pipe cannot be read again, so what was read is saved whatever stopped the reading.
    await flush();
  }
}
