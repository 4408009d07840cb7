import { randomUUID } from 'node:crypto';
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { defineFormat, type Reading } from '../../common/stored-format';
import { byColumn, COLUMNS, MOST_ROWS, type Field, type Rows } from './rows';

// A block is one field of a day's hash. It never changes, so its name is enough to cache it by. Its bytes are the
// length of a header, the header as deflated JSON, and a body.

/** What is left of a day that was folded: a count for each value of each field, but not which went together. */
export interface Totals {
  fields: Partial<Record<Field, [name: string, count: number][]>>;
  /** Visits in each hour of the UTC day. */
  hours: number[];
}

export type Block =
  | { kind: 'rows'; rows: Rows }
  | { kind: 'totals'; totals: Totals }
  /** The fingerprints of the log lines of one hour. */
  | { kind: 'lines'; hour: number; fingerprints: Buffer };

/** What the name of a block says. Only blocks of one `group` can be joined. */
export interface BlockName {
  field: string;
  group: string;
  /** How many rows or fingerprints it holds. */
  items: number;
  bytes: number;
}

export const FINGERPRINT_BYTES = 6;
export const linesGroup = (hour: number) => `lines-${hour}`;

export function parseBlockName(field: string): BlockName | undefined {
  const [, group, items, bytes] = /^(rows|totals|lines-\d+):(\d+):(\d+):[\da-f]+$/.exec(field) ?? [];
  return group ? { field, group, items: Number(items), bytes: Number(bytes) } : undefined;
}

const texts = z.custom<string[]>(
  (list) => Array.isArray(list) && list.every((text) => typeof text === 'string'),
);

const headerFormat = defineFormat({
  name: 'A block of visits',
  schema: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('rows'),
      length: z.int().min(0).max(MOST_ROWS),
      dictionaries: z.object(byColumn(() => texts)),
      /** The bytes of a number in each column, then in the minutes and in the counts. */
      widths: z.array(z.int().min(0).max(4)),
    }),
    z.object({
      kind: z.literal('totals'),
      fields: z.record(z.string(), z.array(z.tuple([z.string(), z.number()]))),
      hours: z.array(z.number()),
    }),
    z.object({ kind: z.literal('lines'), hour: z.int().min(0).max(23) }),
  ]),
});

type Header = Parameters<typeof headerFormat.write>[0];

function widthOf(numbers: ArrayLike<number>): number {
  let bits = 0;
  for (let at = 0; at < numbers.length; at++) bits |= numbers[at] ?? 0;
  return Math.ceil((32 - Math.clz32(bits)) / 8);
}

function planeOf(numbers: ArrayLike<number>, byte: number): Uint8Array {
  const plane = new Uint8Array(numbers.length);
  for (let at = 0; at < plane.length; at++) plane[at] = (numbers[at] ?? 0) >>> (8 * byte);
  return plane;
}

/** Each column is written as all its lowest bytes, then all its next bytes, which deflates well and quickly. */
function encodeRows({ dictionaries, columns, minutes, counts }: Rows): [Header, Buffer] {
  const lists = [...COLUMNS.map((column) => columns[column]), minutes, counts];
  const widths = lists.map(widthOf);
  const { length } = counts;
  const planes = lists.flatMap((numbers, place) =>
    Array.from({ length: widths[place] ?? 0 }, (_, byte) => planeOf(numbers, byte)),
  );
  const body = deflateRawSync(Buffer.concat(planes), { strategy: constants.Z_RLE, memLevel: 6 });
  return [{ kind: 'rows', length, dictionaries, widths }, body];
}

function decodeRows({ length, dictionaries, widths }: Header & { kind: 'rows' }, body: Buffer): Rows {
  const planes = inflateRawSync(body);
  const unread = widths.values();
  let read = 0;
  function fill(numbers: Uint16Array | Uint32Array, limit: number) {
    const width = unread.next().value ?? 0;
    for (let shift = 0; shift < 8 * width; shift += 8)
      for (let at = 0; at < length; at++) numbers[at] = (numbers[at] ?? 0) | ((planes[read++] ?? 0) << shift);
    for (let at = 0; at < length; at++)
      if ((numbers[at] ?? 0) >= limit) throw new RangeError('No such value');
    return numbers;
  }
  const columns = byColumn((column) => fill(new Uint16Array(length), dictionaries[column].length));
  const minutes = fill(new Uint16Array(length), 24 * 60);
  const counts = fill(new Uint32Array(length), Infinity);
  if (read !== planes.length) throw new RangeError('Wrong length');
  return { dictionaries, columns, minutes, counts };
}

const packHeader = (header: Header) =>
  deflateRawSync(JSON.stringify(headerFormat.write(header)), { level: 1 });

/** An import writes thousands of these, and starting to deflate costs more than all else about them. */
const linesHeaders: Buffer[] = [];

function toField(group: string, items: number, header: Header, body: Buffer): [string, Buffer] {
  const packed =
    header.kind === 'lines' ? (linesHeaders[header.hour] ??= packHeader(header)) : packHeader(header);
  const bytes = Buffer.concat([Buffer.alloc(4), packed, body]);
  bytes.writeUInt32LE(packed.length);
  const id = randomUUID().slice(-12);
  return [`${group}:${items}:${bytes.length}:${id}`, bytes];
}

/** The field and value to store. */
export function encodeBlock(block: Block): [field: string, bytes: Buffer] {
  switch (block.kind) {
    case 'rows':
      return toField('rows', block.rows.counts.length, ...encodeRows(block.rows));
    case 'totals':
      return toField('totals', 0, { kind: 'totals', ...block.totals }, Buffer.alloc(0));
    case 'lines': {
      const { hour, fingerprints } = block;
      return toField(
        linesGroup(hour),
        fingerprints.length / FINGERPRINT_BYTES,
        { kind: 'lines', hour },
        fingerprints,
      );
    }
  }
}

/** The one reader of a block. It never throws. */
export function decodeBlock(field: string, bytes: Buffer): Reading<Block> {
  try {
    if (parseBlockName(field)?.bytes !== bytes.length) throw new RangeError('Wrong length');
    const headerEnd = 4 + bytes.readUInt32LE();
    const reading = headerFormat.readJson(inflateRawSync(bytes.subarray(4, headerEnd)).toString());
    if (reading.problem) return reading;
    const header = reading.value;
    const body = bytes.subarray(headerEnd);
    switch (header.kind) {
      case 'rows':
        return { value: { kind: 'rows', rows: decodeRows(header, body) } };
      case 'totals':
        return { value: { kind: 'totals', totals: header } };
      case 'lines':
        return { value: { ...header, fingerprints: body } };
    }
  } catch {
    return { problem: 'damaged', message: 'A block of visits is damaged: it cannot be unpacked.' };
  }
}
