// What XINFO tells of a stream, beside its entries.
import type { Database } from '../redis/database';
import { pairs } from '../redis/scan';

type Described = (Buffer | number | null)[];

/** XINFO answers with flat lists of names and values. */
const fieldOf = (described: Described, name: string) =>
  pairs(described).find(([field]) => String(field) === name)?.[1];

export interface Group {
  name: Buffer;
  lastId: string;
  consumers: number;
  /** Entries that were delivered and not acknowledged. */
  pending: number;
  /** Entries not yet delivered. Redis 6.2 never tells it, and later ones not always. */
  lag: number | null;
}

export const readLastId = async ({ redis }: Database, key: Buffer) =>
  String(fieldOf((await redis.callBuffer('xinfo', 'STREAM', key)) as Described, 'last-generated-id'));

export async function readGroups({ redis }: Database, key: Buffer): Promise<Group[]> {
  const groups = (await redis.callBuffer('xinfo', 'GROUPS', key)) as Described[];
  return groups.map((group) => ({
    name: fieldOf(group, 'name') as Buffer,
    lastId: String(fieldOf(group, 'last-delivered-id')),
    consumers: Number(fieldOf(group, 'consumers')),
    pending: Number(fieldOf(group, 'pending')),
    lag: (fieldOf(group, 'lag') ?? null) as number | null,
  }));
}

export async function readConsumers({ redis }: Database, key: Buffer, group: Buffer): Promise<Buffer[]> {
  const consumers = (await redis.callBuffer('xinfo', 'CONSUMERS', key, group)) as Described[];
  return consumers.map((consumer) => fieldOf(consumer, 'name') as Buffer);
}
