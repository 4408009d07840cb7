import type { Database } from '../../redis/database';
import { pairs } from '../../redis/scan';
import { entriesWithin, isCoreType, lengthOf, readSlice, type Entry } from '../slices';
import type { Measured } from '../walk';
import { encode, type Content } from './format';

/** Above the largest article body, so that a body is always read in one atomic command. */
export const SLICE_BYTES = 4 * 1024 * 1024;
const SLICE_ENTRIES = 1000;

type Described = (Buffer | number | null)[];

/** A field of the name-and-value lists that XINFO gives. */
const fieldOf = (described: Described, name: string) =>
  pairs(described).find(([field]) => String(field) === name)?.[1] as Buffer;

function contentOf(type: string, entries: Entry[]): Content {
  switch (type) {
    case 'string':
      return { type, value: encode(entries[0]?.value ?? Buffer.alloc(0)) };
    case 'hash':
      return { type, items: entries.map(({ name, value }) => [encode(name), encode(value)]) };
    case 'zset':
      return { type, items: entries.map(({ name, value }) => [encode(name), String(value)]) };
    case 'stream':
      return { type, items: entries.map(({ name, fields = [] }) => [String(name), fields.map(encode)]) };
    default:
      return { type: type as 'list' | 'set', items: entries.map(({ value }) => encode(value)) };
  }
}

async function* readStreamState({ redis }: Database, key: Buffer): AsyncGenerator<Content> {
  const stream = (await redis.callBuffer('xinfo', 'STREAM', key)) as Described;
  yield { type: 'stream-end', lastId: String(fieldOf(stream, 'last-generated-id')) };

  for (const described of (await redis.callBuffer('xinfo', 'GROUPS', key)) as Described[]) {
    const name = fieldOf(described, 'name');
    const consumers = (await redis.callBuffer('xinfo', 'CONSUMERS', key, name)) as Described[];
    yield {
      type: 'group',
      group: encode(name),
      lastId: String(fieldOf(described, 'last-delivered-id')),
      consumers: consumers.map((consumer) => encode(fieldOf(consumer, 'name'))),
    };
    for (let from = '-'; ;) {
      const reply = await redis.callBuffer('xpending', key, name, from, '+', SLICE_ENTRIES);
      const pending = reply as [id: Buffer, consumer: Buffer, idleMs: number, deliveries: number][];
      if (pending.length === 0) break;
      yield {
        type: 'pending',
        group: encode(name),
        items: pending.map(([id, owner, idle, count]) => [
          String(id),
          encode(owner),
          Date.now() - idle,
          count,
        ]),
      };
      from = `(${String(pending.at(-1)?.[0])}`;
    }
  }
}

async function* readFieldExpiries(
  { redis }: Database,
  key: Buffer,
  entries: Entry[],
): AsyncGenerator<Content> {
  const fields = entries.map(({ name }) => name);
  const times = (await redis.call('hpexpiretime', key, 'FIELDS', fields.length, ...fields)) as number[];
  const all = fields.map((field, index): [Buffer, number] => [field, times[index] ?? -1]);
  const expiring = all.filter(([, time]) => time >= 0);
  if (expiring.length > 0)
    yield { type: 'field-expiries', items: expiring.map(([field, time]) => [encode(field), time]) };
}

/** A key's value in bounded parts, through commands that every Redis has. A key that has gone gives none. */
export async function* readContents(
  database: Database,
  key: Buffer,
  { type, bytes }: Measured,
  { fieldsExpire }: { fieldsExpire: boolean },
): AsyncGenerator<Content> {
  const { redis } = database;
  if (!isCoreType(type)) {
    const dump = (await redis.dumpBuffer(key)) as Buffer | null;
    if (dump) yield { type: 'dump', value: encode(dump) };
    return;
  }
  let count = type === 'string' ? SLICE_BYTES : SLICE_ENTRIES;
  if (type !== 'string' && bytes > SLICE_BYTES)
    count = entriesWithin(SLICE_BYTES, count, { bytes, length: await lengthOf(database, key, type) });

  let cursor: string | undefined;
  do {
    const { entries, next } = await readSlice(database, key, type, { cursor, count });
    // An empty string or stream is a value, and reads just as a missing key does.
    const looksMissing = type === 'string' ? entries[0]?.value.length === 0 : entries.length === 0;
    if (looksMissing && !(await redis.exists(key))) return;
    if (entries.length > 0) yield contentOf(type, entries);
    if (entries.length > 0 && type === 'hash' && fieldsExpire)
      yield* readFieldExpiries(database, key, entries);
    cursor = next;
  } while (cursor !== undefined);
  if (type === 'stream') yield* readStreamState(database, key);
}
