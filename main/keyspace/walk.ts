import type { Redis } from 'ioredis';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import measureSource from './measure.lua?raw';

export interface Measured {
  key: Buffer;
  type: string;
  /** 0 where the server withholds MEMORY. */
  bytes: number;
  expires: boolean;
}

export interface KeyFilter {
  glob?: Buffer;
  type?: string;
}

/** Measuring this many keys holds Redis for two or three milliseconds. */
const BATCH = 500;

const measureBatch = defineScript<string>([measureSource], { readOnly: true });

export async function countKeys(database: Database): Promise<number> {
  const sizes = await Promise.all(database.shards().map((shard) => shard.dbsize()));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Keys as bytes, a batch at a time, from every shard. A batch may be empty, and a key may come twice. */
export async function* walkKeys(database: Database, { glob, type }: KeyFilter = {}, count = 2000) {
  const options = ['COUNT', count, ...(glob ? ['MATCH', glob] : []), ...(type ? ['TYPE', type] : [])];
  for (const shard of database.shards()) {
    let cursor = '0';
    do {
      const [next, keys] = (await shard.callBuffer('scan', cursor, ...options)) as [Buffer, Buffer[]];
      cursor = next.toString();
      yield { shard, keys };
    } while (cursor !== '0');
  }
}

/** A key's memory, or `null` where the server withholds it. */
export const memoryOf = async ({ redis }: Database, key: Buffer) =>
  (await redis.memory('USAGE', key).catch(unlessRefused)) ?? null;

/** Finds out what this server allows, and gives the fastest way to measure keys on it. */
export async function createMeter(database: Database) {
  const probe = 'rubric';
  const withMemory = await database.redis.memory('USAGE', probe).then(() => true, unlessRefused);
  const args = [withMemory ? 1 : 0];
  // A cluster lets a script touch only one slot, and a batch spans hundreds.
  const scripted =
    !database.cluster && (await measureBatch(database.redis, { keys: [probe], args }).catch(unlessRefused));

  async function inScript(shard: Redis, keys: Buffer[]): Promise<Measured[]> {
    const figures = JSON.parse(await measureBatch(shard, { keys, args })) as unknown[];
    return keys.map((key, index) => ({
      key,
      type: figures[index * 3] as string,
      bytes: figures[index * 3 + 1] as number,
      expires: figures[index * 3 + 2] === 1,
    }));
  }

  const inPipeline = (_shard: Redis, keys: Buffer[]) =>
    Promise.all(
      keys.map(async (key): Promise<Measured> => {
        const { redis } = database;
        const [type, bytes, left] = await Promise.all([
          redis.type(key),
          withMemory && redis.memory('USAGE', key),
          redis.pttl(key),
        ]);
        return { key, type, bytes: Number(bytes ?? 0), expires: left >= 0 };
      }),
    );

  return { withMemory: withMemory === true, measure: scripted ? inScript : inPipeline };
}

/** Every key with its type and size. Redis measures one batch while the caller works on the one before. */
export async function* walkMeasured(
  database: Database,
  { measure }: Awaited<ReturnType<typeof createMeter>>,
): AsyncGenerator<Measured[]> {
  const present = (batch: Measured[]) => batch.filter(({ type }) => type !== 'none');
  const measuring: Promise<Measured[]>[] = [];
  for await (const { shard, keys } of walkKeys(database, {}, BATCH)) {
    if (keys.length === 0) continue;
    const batch = measure(shard, keys);
    // Its failure is met where it is awaited, unless the caller has left by then.
    batch.catch(() => undefined);
    measuring.push(batch);
    for (const earlier of measuring.splice(0, measuring.length - 1)) yield present(await earlier);
  }
  for (const last of measuring) yield present(await last);
}
