import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { RubricError } from '../../../common/errors';
import type { LineParser } from '../formats/line';
import { CHUNK_BYTES, createLineSplitter, unpacked } from './lines';
import { createLogCounter } from './log-counter';
import type { Import } from './log-writer';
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

const MOST_ATTEMPTS = 20;

/** Waiting for another thread to read costs more than the reading, and an import has its thread to itself. */
async function* readFile(path: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const descriptor = openSync(path, 'r');
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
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

/** Each chunk is valid only until the next is asked for. */
function open(
  { path, name, isFile }: LogSource,
  signal: AbortSignal,
  onProgress?: (bytesRead: number) => void,
) {
  async function* bytes() {
    const pipe = () =>
      addAbortSignal(signal, path === STANDARD_INPUT ? process.stdin : createReadStream(path));
    let total = 0;
    for await (const chunk of isFile ? readFile(path, signal) : (pipe() as AsyncIterable<Buffer>)) {
      yield chunk;
      onProgress?.((total += chunk.length));
    }
  }
  return unpacked(name, bytes());
}

/** Reads only as far as it takes to tell that the file is a log. */
export async function screenLog(parse: LineParser, source: LogSource, signal: AbortSignal) {
  const screening = createScreening(source.name, parse);
  const splitter = createLineSplitter();
  for await (const chunk of open(source, signal)) {
    if (screening.add(splitter.push(chunk), splitter.rest())) return;
  }
  screening.end(splitter.rest());
}

interface ReadOptions {
  signal: AbortSignal;
  /** The file will be followed, so a last line without a newline is left for later. */
  growing?: boolean;
  onProgress?: (bytesRead: number) => void;
}

async function readOnce(run: Import, source: LogSource, { signal, growing, onProgress }: ReadOptions) {
  const screening = createScreening(source.name, run.parse);
  const splitter = createLineSplitter();
  const counter = createLogCounter(run, source.name);
  try {
    for await (const chunk of open(source, signal, onProgress)) {
      const lines = splitter.push(chunk);
      screening.add(lines, splitter.rest());
      await counter.add(lines);
    }
  } catch (error) {
    // A pipe cannot be read again, so what was read is saved whatever stopped the reading.
    await counter.flush();
    throw error;
  }
  const rest = growing ? '' : splitter.rest();
  screening.end(rest);
  await counter.end(rest);
  return counter.read();
}

/** Counts a log to its end, and returns how many lines it has. */
export async function readLog(run: Import, source: LogSource, options: ReadOptions): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readOnce(run, source, options);
    } catch (error) {
      const overtaken = error instanceof RubricError && error.code === 'conflict';
      if (!overtaken || !source.isFile || attempt === MOST_ATTEMPTS) throw error;
      // Another import of the same log is ahead. Once it is done, this one finds what is left.
      await sleep(attempt * 200, undefined, { signal: options.signal });
    }
  }
}
