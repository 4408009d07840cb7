import type { Database } from '../../redis/database';
import { entriesWithin, fieldExpiries, isCoreType, lengthOf, readSlice, type Entry } from '../slices';
import { readConsumers, readGroups, readLastId, type Group } from '../streams';
import type { Measured } from '../walk';
import { encode, type Content, type Encoded } from './format';
import { readList } from './read-list';

/** Above the largest article body, so that a body is always read in one atomic command. */
export const SLICE_BYTES = 4 * 1024 * 1024;
const SLICE_ENTRIES = 1000;
/** A hash's values may be large, and only MEMORY tells beforehand. */
const UNMEASURED_ENTRIES = 64;

/** A key that is deleted meanwhile, or made anew as another type, fails the reads that follow. So does a group. */
async function* whileItLasts(contents: AsyncGenerator<Content>): AsyncGenerator<Content> {
  try {
    yield* contents;
  } catch (thrown) {
    if (!/^(WRONGTYPE|NOGROUP|ERR no such key)/.test((thrown as Error).message)) throw thrown;
  }
}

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
      return { type: 'set', items: entries.map(({ value }) => encode(value)) };
  }
}

async function* readGroup(database: Database, key: Buffer, { name, lastId }: Group): AsyncGenerator<Content> {
  const group = encode(name);
  yield { type: 'group', group, lastId, consumers: (await readConsumers(database, key, name)).map(encode) };
  for (let from = '-'; ;) {
    const reply = await database.redis.callBuffer('xpending', key, name, from, '+', SLICE_ENTRIES);
    const pending = reply as [id: Buffer, consumer: Buffer, idleMs: number, deliveries: number][];
    if (pending.length === 0) return;
    yield {
      type: 'pending',
      group,
      items: pending.map(([id, owner, idle, count]) => [String(id), encode(owner), Date.now() - idle, count]),
    };
    from = `(${String(pending.at(-1)?.[0])}`;
  }
}

async function* readFieldExpiries(
  database: Database,
  key: Buffer,
  entries: Entry[],
): AsyncGenerator<Content> {
  const times = await fieldExpiries(database, key, entries);
  const items = entries.flatMap(({ name }, index): [Encoded, number][] => {
    const time = times[index];
    return time === undefined ? [] : [[encode(name), time]];
  });
  if (items.length > 0) yield { type: 'field-expiries', items };
}

async function* readValue(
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
  if (type === 'hash' && bytes === 0) count = UNMEASURED_ENTRIES;
  if (type === 'list') {
    for await (const items of readList(database, key, count)) yield { type, items: items.map(encode) };
    return;
  }

  let cursor: string | undefined;
  do {
    const { entries, next } = await readSlice(database, key, type, { cursor, count });
    // An empty string or stream is a value, and reads just as a missing key does.
    const looksMissing = type === 'string' ? entries[0]?.value.length === 0 : entries.length === 0;
    if (looksMissing && !(await redis.exists(key))) return;
    if (entries.length > 0) yield contentOf(type, entries);
    if (entries.length > 0 && type === 'hash' && fieldsExpire)
      yield* readFieldExpiries(database, key, entries);
    if (type === 'hash' && entries.length > 0) {
      const read = entries.reduce((sum, { value }) => sum + value.length, 0);
      count = entriesWithin(SLICE_BYTES, Math.min(4 * count, SLICE_ENTRIES), {
        bytes: read,
        length: entries.length,
      });
    }
    cursor = next;
  } while (cursor !== undefined);
  if (type !== 'stream') return;
  yield { type: 'stream-end', lastId: await readLastId(database, key) };
  for (const group of await readGroups(database, key)) yield* whileItLasts(readGroup(database, key, group));
}

/** A key's value in bounded parts, through commands that every Redis has. A key that has gone gives none. */
export const readContents = (...request: Parameters<typeof readValue>) => whileItLasts(readValue(...request));
