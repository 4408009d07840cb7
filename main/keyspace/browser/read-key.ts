import type { Bytes } from '../../../common/bytes';
import { RubricError } from '../../../common/errors';
import { unlessRefused } from '../../failures';
import type { Database } from '../../redis/database';
import { pairs } from '../../redis/scan';
import { keyOf, layoutOf, nameOf } from '../key-names';
import { entriesWithin, isHyperLogLog, lengthOf, readSlice, type Entry } from '../slices';
import { memoryOf } from '../walk';
import { followPointers } from './pointers';

export interface ShownEntry {
  name: Bytes;
  value: Bytes;
  /** Only the beginning is here, so the entry cannot be edited. */
  cut: boolean;
  /** The key to which it leads. */
  pointsAt?: string;
}

/** The most of one string or entry that the window gets at a time, and so the most that it edits. */
export const PAGE_BYTES = 256 * 1024;
const PAGE_ENTRIES = 200;
const PAGE_BUDGET = 2 * 1024 * 1024;

export async function describeKey(database: Database, name: string) {
  const key = keyOf(name);
  const { redis } = database;
  const [type, left, bytes] = await Promise.all([redis.type(key), redis.pttl(key), memoryOf(database, key)]);
  return { name, type, bytes, expiresInMs: left < 0 ? null : left };
}

function flatten({ name, value, fields }: Entry): Entry {
  if (!fields) return { name, value };
  // Written by hand, because an entry may repeat a field and an object may not.
  const members = pairs(fields).map((pair) => pair.map((part) => JSON.stringify(nameOf(part))).join(':'));
  return { name, value: Buffer.from(`{${members.join(',')}}`) };
}

async function readStringPage(database: Database, key: Buffer, start: number) {
  const read = await database.redis.getrangeBuffer(key, start, start + PAGE_BYTES);
  let end = Math.min(read.length, PAGE_BYTES);
  // A page ends between two characters: never just before a UTF-8 continuation byte.
  while (end > PAGE_BYTES - 3 && (read[end] ?? 0) >> 6 === 0b10) end--;
  const entries = [{ name: Buffer.from(String(start)), value: read.subarray(0, end) }];
  return { entries, next: end < read.length ? String(start + end) : undefined };
}

/** A key's facts and one page of its value. */
export async function readKey(database: Database, { name, cursor = '0' }: { name: string; cursor?: string }) {
  const key = keyOf(name);
  const facts = await describeKey(database, name);
  const { type } = facts;
  if (type === 'none') throw new RubricError('not-found', 'This key does not exist. It may have expired.');

  const length = await lengthOf(database, key, type);
  const count = entriesWithin(PAGE_BUDGET, PAGE_ENTRIES, { bytes: facts.bytes ?? length, length });
  const slice = await (type === 'string'
    ? readStringPage(database, key, Number(cursor))
    : readSlice(database, key, type, { cursor, count, ranked: true }));
  const entries = slice.entries.map(flatten);
  const texts = entries.map((entry) => (type === 'zset' ? entry.name : entry.value));
  const targets = await followPointers(database, name, texts, type);
  const counts = type === 'string' && (await isHyperLogLog(database, key));
  const isLast = (type === 'list' || type === 'zset') && Number(slice.next) >= length;

  return {
    ...facts,
    length,
    description: layoutOf(database).identify(name)?.shape.holds,
    /** A HyperLogLog's count. */
    estimate: counts ? await database.redis.pfcount(key).catch(unlessRefused) : undefined,
    next: isLast ? undefined : slice.next,
    entries: entries.map((entry, index): ShownEntry => ({
      name: entry.name.toString('latin1', 0, PAGE_BYTES),
      value: entry.value.toString('latin1', 0, PAGE_BYTES),
      cut: Math.max(entry.name.length, entry.value.length) > PAGE_BYTES,
      pointsAt: targets[index],
    })),
  };
}
