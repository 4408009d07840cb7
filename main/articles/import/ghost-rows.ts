import { createReadStream } from 'node:fs';
import { decodeText } from './files';
import { reasonOf, refuse } from './item-faults';

/** One record of a table in a Ghost export, not yet parsed. */
export interface RowText {
  table: string;
  /** Where it starts in the file. */
  offset: number;
  bytes: Buffer;
}

export type Row = Partial<Record<string, unknown>>;

/** A post holds its text three times over: as HTML, as plain text and as the editor's document. */
const LARGEST_ROW = 100e6;
const LARGEST_OUTLINE = 100e6;
const DEEPEST = 64;

const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');
const PLACEHOLDER = Buffer.from('0');

function parseJson(bytes: Buffer, place: string): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    if (!(error instanceof SyntaxError)) refuse(`${place}: ${reasonOf(error)}`);
    // The engine's position is one in this piece, not in the file.
    return refuse(
      `${place}: The JSON is broken (${error.message.replace(/ at position.*|\s*\n\s*/g, ' ').trim()}).`,
    );
  }
}

export const parseRow = (file: string, { bytes, offset }: Omit<RowText, 'table'>) =>
  parseJson(bytes, `${file}, in the record at byte ${offset}`) as Row;

/** Gives a function that finds the next bracket outside a string, or -1, in a text that comes in chunks. */
function bracketFinder() {
  let [inString, escaped] = [false, false];
  return (chunk: Buffer, from: number): number => {
    const { length } = chunk;
    let at = escaped ? from + 1 : from;
    for (; at < length; at++) {
      if (inString) {
        for (let byte; at < length && (byte = chunk[at]) !== QUOTE;) at += byte === BACKSLASH ? 2 : 1;
        if (at >= length) break;
        inString = false;
        continue;
      }
      const byte = chunk[at];
      if (byte === QUOTE) inString = true;
      else if (byte === OPEN_OBJECT || byte === CLOSE_OBJECT || byte === OPEN_LIST || byte === CLOSE_LIST)
        break;
    }
    escaped = at > length;
    return at < length ? at : -1;
  };
}

/**
 * Cuts an export into its records, a chunk's worth at a time, so that memory holds no more than that and each goes
 * to the engine's own parser. Only brackets and quotes are read here. Returns the names of the tables, having parsed
 * what is around the records, with a 0 in the place of each.
 */
export async function* cutIntoRows(file: string): AsyncGenerator<RowText[], Set<string>> {
  const nextBracket = bracketFinder();
  const [open, tables] = [[] as (string | undefined)[], new Set<string>()];
  /** What stands around the records: one piece for each chunk so far, and the pieces of the present chunk. */
  const [outline, kept]: [Buffer[], Buffer[]] = [[], []];
  let [position, outlineSize, recent] = [0, 0, ''];
  let row: { table: string; offset: number; depth: number; parts: Buffer[] } | undefined;

  function keep(bytes: Buffer) {
    kept.push(bytes);
    recent = (recent + bytes.toString('latin1')).slice(-200);
    if ((outlineSize += bytes.length) > LARGEST_OUTLINE) refuse(`${file} is not a Ghost export.`);
  }

  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 19 }) as AsyncIterable<Buffer>) {
    const rows: RowText[] = [];
    let taken = 0;
    const take = (end: number) => chunk.subarray(taken, (taken = end));

    for (let at = nextBracket(chunk, 0); at >= 0; at = nextBracket(chunk, at + 1)) {
      const [byte, table] = [chunk[at], open.at(-1)];
      if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        open.pop();
        if (row?.depth !== open.length) continue;
        const last = take(at + 1);
        const bytes = row.parts.length > 0 ? Buffer.concat([...row.parts, last]) : last;
        rows.push({ table: row.table, offset: row.offset, bytes });
        row = undefined;
        continue;
      }
      let name: string | undefined;
      if (!row) {
        keep(take(at));
        if (byte === OPEN_LIST) name = /"(?!db")(\w+)"\s*:\s*$/.exec(recent)?.[1];
        else if (table) row = { table, offset: position + at, depth: open.length, parts: [] };
        if (row) keep(PLACEHOLDER);
        if (name) tables.add(name);
      }
      if (open.push(name) > DEEPEST) refuse(`${file}: the JSON nests more than ${DEEPEST} deep.`);
    }
    position += chunk.length;
    if (row) row.parts.push(take(chunk.length));
    else keep(take(chunk.length));
    outline.push(Buffer.concat(kept.splice(0)));
    if (row && position - row.offset > LARGEST_ROW)
      refuse(`${file}: the record at byte ${row.offset} is larger than ${LARGEST_ROW / 1e6} MB.`);
    yield rows;
  }
  if (open.length > 0) refuse(`${file}: the JSON ends in the middle. Export it again.`);
  parseJson(Buffer.concat(outline), file);
  return tables;
}
