import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import { createLineParser, LONGEST_LINE } from '../formats/line';
import { chunkOf, createUsualLineReader, viewOf } from '../formats/usual-line';
import { FIELDS_DIRECTIVE } from '../formats/w3c';
import { describeRequest, type DescribedRequest } from '../request';
import type { Fingerprint } from './fingerprints';
import { hashBytes, lastHash } from './hash-bytes';

/** This much, with what is made of it, stays in the processor's cache until it has been added up. */
export const CHUNK_BYTES = 96 * 1024;

/** A character takes up to three bytes, so a line of more bytes than this is too long for certain. */
const MOST_LINE_BYTES = 3 * LONGEST_LINE;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
/** A byte order mark, or the zeros that a writer leaves when it keeps its position after a truncation. */
const PADDING = /(?:\0|\xef\xbb\xbf)+(?=[^\0])/y;

/** Whole lines that were read together. */
export interface Piece {
  bytes: Buffer;
  /** Parses them as it did the first time. */
  readAgain: () => LogLine[];
}

/** A line that is not blank. */
export interface LogLine extends Fingerprint {
  /** In its file, counted from 1. */
  number: number;
  piece: Piece;
  start: number;
  end: number;
  /** A request, or the reason why the line is none. */
  parsed: DescribedRequest | string;
  /** Without a newline after it, more of it may yet be written. */
  hasEnded: boolean;
  /** How often the file has had this very line, this one included. */
  occurrence: number;
  /** What release 0.1.0 is found to have done with it. */
  earlier: 'counted' | 'perhaps counted' | undefined;
}

export const textOf = ({ piece, start, end }: LogLine) => piece.bytes.toString('utf8', start, end);

/** A fingerprint leaves out the spaces at a line's end, as syslog does. */
function trimmedEnd(bytes: Buffer, start: number, end: number): number {
  let last = end;
  while (last > start && (bytes[last - 1] === 0x20 || bytes[last - 1] === 0x09)) last--;
  return last;
}

/** Nothing if the line is blank. */
function lineAt(
  piece: Piece,
  view: DataView,
  start: number,
  end: number,
  number: number,
): LogLine | undefined {
  const last = trimmedEnd(piece.bytes, start, end);
  if (last === start) return undefined;
  hashBytes(view, start, last);
  const high = lastHash[0] ?? 0;
  const low = (lastHash[1] ?? 0) & 0xffff;
  return {
    number,
    piece,
    start,
    end,
    parsed: '',
    high,
    low,
    occurrence: 1,
    earlier: undefined,
    hasEnded: true,
  };
}

const singleLine = (bytes: Buffer) =>
  lineAt({ bytes, readAgain: () => [] }, viewOf(bytes), 0, bytes.length, 0);

/** The fingerprint that a line had when only so many of its bytes were written. */
export const fingerprintOfStart = ({ piece, start }: LogLine, length: number): Fingerprint | undefined =>
  singleLine(piece.bytes.subarray(start, start + length));

/** The line that a syslog message holds. */
export function lineOfMessage(text: string, parsed: DescribedRequest): LogLine | undefined {
  const line = singleLine(Buffer.from(text));
  return line && Object.assign(line, { parsed });
}

/** All that the lines so far mean for the next. */
interface Progress {
  lines: number;
  hadAgent: boolean;
  /** The latest directive that named the columns. */
  directive: string;
}

let sharedUsualLineReader: ReturnType<typeof createUsualLineReader> | undefined;

/** Parses whole lines, each with its newline, from some point of a file on. */
function createPieceReader(logFormat: string, progress: Progress) {
  const parse = createLineParser(logFormat);
  const readUsualLine = logFormat ? undefined : (sharedUsualLineReader ??= createUsualLineReader());
  if (progress.directive) parse(progress.directive);

  /** In a file, a line that is cut off is damage. One that has not ended is so also if it stops before its agent. */
  function parseLine(text: string, hasEnded: boolean): LogLine['parsed'] | undefined {
    const parsed = parse(text);
    if (parsed === undefined && text.includes(FIELDS_DIRECTIVE)) progress.directive = text;
    if (typeof parsed !== 'object') return parsed;
    if (parsed.cutOff || (!hasEnded && progress.hadAgent && parsed.agent === undefined))
      return 'The line is cut off.';
    progress.hadAgent = parsed.agent !== undefined;
    return describeRequest(parsed);
  }

  function readLines(piece: Piece, hasEnded: boolean): LogLine[] {
    const chunk = chunkOf(piece.bytes);
    const { text, bytes, view } = chunk;
    const lines: LogLine[] = [];
    for (let start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      const first = bytes[start];
      if (first === 0 || first === 0xef) {
        PADDING.lastIndex = start;
        if (PADDING.test(text)) start = PADDING.lastIndex;
      }
      const line = lineAt(piece, view, start, end, ++progress.lines);
      if (!line) continue;
      const usual = end - start <= LONGEST_LINE ? readUsualLine?.(chunk, start, end) : undefined;
      if (usual) progress.hadAgent = true;
      const parsed = usual ?? parseLine(textOf(line), hasEnded);
      if (parsed === undefined) continue;
      line.parsed = parsed;
      line.hasEnded = hasEnded;
      lines.push(line);
    }
    return lines;
  }

  return (bytes: Buffer, hasEnded: boolean): LogLine[] => {
    const before = { ...progress };
    const readAgain = () => createPieceReader(logFormat, { ...before })(bytes, hasEnded);
    return readLines({ bytes, readAgain }, hasEnded);
  };
}

const withNewlines = (bytes: Buffer) =>
  bytes.includes(RETURN) ? Buffer.from(bytes.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1') : bytes;

/** Cuts the bytes of one file into lines, and parses them. */
export function createLineReader(logFormat: string) {
  const readPiece = createPieceReader(logFormat, { lines: 0, hadAgent: false, directive: '' });
  const read = (bytes: Buffer, hasEnded = true) => readPiece(withNewlines(bytes), hasEnded);
  let rest = Buffer.alloc(0);

  return {
    /** The lines that these bytes complete. Of one that is too long only enough is kept for the parser to refuse it. */
    push(added: Buffer): LogLine[] {
      // This copies, so the caller may use its buffer again.
      const bytes = Buffer.concat([rest, added]);
      // A return at the very end may be half of a line's end.
      const end = 1 + Math.max(bytes.lastIndexOf(NEWLINE), bytes.subarray(0, -1).lastIndexOf(RETURN));
      rest = bytes.subarray(end);
      if (rest[0] === 0) rest = rest.subarray(Math.max(0, rest.findIndex(Boolean)));
      rest = rest.subarray(0, MOST_LINE_BYTES + 1);
      return read(bytes.subarray(0, end));
    },
    /** Whether the line that has not ended yet is too long already. */
    isOverlong: () => rest.length > MOST_LINE_BYTES,
    /** The last line, if no newline has ended it. */
    end: () => read(Buffer.concat([rest, Buffer.of(NEWLINE)]), false),
  };
}

/** The bytes as they come, or unpacked if they are gzip, whatever the file is called. */
export async function* unpacked(name: string, source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all() {
    try {
      yield first.value as Buffer;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } finally {
      await chunks.return?.();
    }
  }
  if (first.value[0] !== 0x1f || first.value[1] !== 0x8b) return yield* all();
  try {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    // The source may use one buffer for all its chunks.
    const copies = async function* () {
      for await (const chunk of all()) yield Buffer.from(chunk);
    };
    // A failure of either stream ends the iteration, so the callback has nothing to do.
    yield* pipeline(Readable.from(copies(), { objectMode: false }), gunzip, () => undefined);
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith('Z_')) throw cause;
    throw new RubricError(
      'bad-input',
      `${name} is a damaged or incomplete gzip file. Import a whole copy: nothing will be counted twice.`,
      { cause },
    );
  }
}
