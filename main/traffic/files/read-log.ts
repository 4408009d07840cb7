import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { RubricError } from '../../../common/errors';
import { CHUNK_BYTES, createLineSplitter, unpacked } from './lines';
import { createLogCounter, type Import } from './log-counter';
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

function open({ path, name }: LogSource, signal: AbortSignal) {
  const stream =
    path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const chunks = unpacked(name, addAbortSignal(signal, stream));
  return { chunks, bytesRead: () => stream.bytesRead };
}

/** Reads only as far as it takes to tell that the file is a log. */
export async function screenLog({ parse }: Pick<Import, 'parse'>, source: LogSource, signal: AbortSignal) {
  const screening = createScreening(source.name, parse);
  const splitter = createLineSplitter();
  for await (const chunk of open(source, signal).chunks) {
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
  const { chunks, bytesRead } = open(source, signal);
  const screening = createScreening(source.name, run.parse);
  const splitter = createLineSplitter();
  const counter = createLogCounter(run, source.name);
  try {
    for await (const chunk of chunks) {
      const lines = splitter.push(chunk);
      screening.add(lines, splitter.rest());
      await counter.add(lines);
      onProgress?.(bytesRead());
    }
  } finally {
    // A pipe cannot be read again, so what was read is saved whatever stopped the reading.
    await counter.flush();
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
