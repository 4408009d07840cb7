import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Bytes } from '../../common/bytes';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import measureSource from './measure.lua?raw';

export interface Measured {
  key: Bytes;
  type: string;
  /** 0 where the server withholds MEMORY. */
  bytes: number;
  expires: boolean;
}

export interface KeyFilter {
  glob?: Buffer;
  type?: string;
}

interface MeasuredStep {
  next: string;
  batch: Measured[];
}

/** Measuring this many keys holds Redis for two or three milliseconds. */
const BATCH = 1000;

const measureBatch = defineScript<string>([measureSource], { readOnly: true });

async function scanOnce(shard: Redis, cursor: string, { glob, type }: KeyFilter = {}) {
  const filter = [...(glob ? ['MATCH', glob] : []), ...(type ? ['TYPE', type] : [])];
  const [next, keys] = (await shard.callBuffer('scan', cursor, 'COUNT', BATCH, ...filter)) as [
    Buffer,
    Buffer[],
  ];
  return { next: String(next), keys };
}

/** Keys as bytes, a batch at a time, from every shard. A batch may be empty, and a key may come twice. */
export async function* walkKeys(database: Database, filter?: KeyFilter): AsyncGenerator<Buffer[]> {
  for (const shard of database.shards()) {
    let cursor = '0';
    do {
      const { next, keys } = await scanOnce(shard, cursor, filter);
      cursor = next;
      yield keys;
    } while (cursor !== '0');
  }
}

/** A key's memory, or `null` where the server withholds it. */
export const memoryOf = async ({ redis }: Database, key: Buffer) =>
  (await redis.memory('USAGE', key).catch(unlessRefused)) ?? null;

export const tellsMemory = async ({ redis }: Database) =>
  (await redis.memory('USAGE', 'rubric').catch(unlessRefused)) !== undefined;

async function measureInScript(shard: Redis, cursor: string, withMemory: boolean): Promise<MeasuredStep> {
  const reply = (await measureBatch.bytes(shard, {
    keys: [],
    args: [cursor, BATCH, Number(withMemory)],
  })) as Buffer;
  // cjson passes bytes through as they are, and writes an empty list as {}.
  type Columns = [string, ArrayLike<Bytes>, string[], number[], boolean[]];
  const [next, keys, types, sizes, expiring] = JSON.parse(reply.toString('latin1')) as Columns;
  const batch = Array.from(keys, (key, index) => ({
    key,
    type: types[index] ?? 'none',
    bytes: sizes[index] ?? 0,
    expires: expiring[index] ?? false,
  }));
  return { next, batch };
}

async function measureInPipeline(
  { redis }: Database,
  shard: Redis,
  cursor: string,
  withMemory: boolean,
): Promise<MeasuredStep> {
  const { next, keys } = await scanOnce(shard, cursor);
  const measuring = keys.map(async (key) => {
    const [type, bytes, left] = await Promise.all([
      redis.type(key),
      withMemory && redis.memory('USAGE', key),
      redis.pttl(key),
    ]);
    return { key: key.toString('latin1'), type, bytes: Number(bytes), expires: left >= 0 };
  });
  return { next, batch: await Promise.all(measuring) };
}

/** Every key with its type and size. Redis measures one batch while the caller works on the one before. */
export async function* walkMeasured(database: Database, withMemory: boolean): AsyncGenerator<Measured[]> {
  let scripted = true;
  async function measure(shard: Redis, cursor: string): Promise<MeasuredStep> {
    try {
      if (scripted) return await measureInScript(shard, cursor, withMemory);
    } catch (thrown) {
      if ((thrown as Error).name !== 'ReplyError') throw thrown;
      scripted = false;
    }
    return measureInPipeline(database, shard, cursor, withMemory);
  }

  for (const shard of database.shards()) {
    for (let step: Promise<MeasuredStep> | undefined = measure(shard, '0'); step;) {
      const { next, batch }: MeasuredStep = await step;
      step = next === '0' ? undefined : measure(shard, next);
      // Its failure is met where it is awaited, unless the caller has left by then.
      step?.catch(() => undefined);
      // The request leaves only when this turn of the event loop ends.
      await nextTurn();
      yield batch.filter(({ type }) => type !== 'none');
    }
  }
}
