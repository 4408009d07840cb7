import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Bytes } from '../../common/bytes';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { scanPages } from '../redis/scan';
import { defineScript, type Script } from '../redis/script';
import measureSource from './measure.lua?raw';
import { isKeyWithheld } from './permissions';

export interface Measured {
  key: Bytes;
  /** `withheld` where the user's ACL rules leave the key out. */
  type: string;
  /** 0 where the server withholds MEMORY. */
  bytes: number;
  expires: boolean;
}

export interface KeyFilter {
  glob?: Buffer;
  type?: string;
}

interface ScriptedWalk<Batch> {
  /** Takes a cursor before `args`, and returns the next one and a batch as JSON. */
  script: Script<unknown>;
  args: (string | number)[];
  /** cjson passes bytes through as they are, and writes an empty list as {}. */
  parse: (json: unknown) => Batch;
  /** Does the script's work on these keys with plain commands. */
  plainly: (keys: Buffer[]) => Promise<Batch> | Batch;
}

/** Measuring this many keys holds Redis for two or three milliseconds. */
const BATCH = 1000;

const measureBatch = defineScript([measureSource], { readOnly: true });

function scanOnce(shard: Redis, cursor: string, { glob, type }: KeyFilter = {}) {
  const filter = [...(glob ? ['MATCH', glob] : []), ...(type ? ['TYPE', type] : [])];
  return shard.callBuffer('scan', cursor, 'COUNT', BATCH, ...filter) as Promise<[Buffer, Buffer[]]>;
}

/** Keys as bytes, a batch at a time, from every shard. A batch may be empty, and a key may come twice. */
export async function* walkKeys(database: Database, filter?: KeyFilter): AsyncGenerator<Buffer[]> {
  for (const shard of database.shards()) yield* scanPages((cursor) => scanOnce(shard, cursor, filter));
}

/** A key's memory, or `null` where the server withholds it. */
export const memoryOf = async ({ redis }: Database, key: Buffer) =>
  (await redis.memory('USAGE', key).catch(unlessRefused)) ?? null;

/** Measures with plain commands. Keys that have gone are left out. */
export async function measureKeys({ redis }: Database, keys: Buffer[], withMemory: boolean) {
  const measuring = keys.map(async (key): Promise<Measured> => {
    const [type, bytes, left] = await Promise.all([
      redis.type(key),
      withMemory && redis.memory('USAGE', key),
      redis.pttl(key),
    ]).catch((thrown: unknown) => {
      if (!isKeyWithheld(thrown)) throw thrown;
      return ['withheld', 0, -1] as const;
    });
    return { key: key.toString('latin1'), type, bytes: Number(bytes), expires: left >= 0 };
  });
  return (await Promise.all(measuring)).filter(({ type }) => type !== 'none');
}

/**
 * Walks all keys with a script that scans by itself, or plainly once the server has refused that. Redis is the slower
 * side, so it is asked for the next batch before this one is even parsed.
 */
export async function* walkInScript<Batch>(
  database: Database,
  { script, args, parse, plainly }: ScriptedWalk<Batch>,
): AsyncGenerator<Batch> {
  let scripted = true;
  async function read(
    shard: Redis,
    cursor: string,
  ): Promise<[next: Buffer, open: () => Promise<Batch> | Batch]> {
    try {
      if (scripted) {
        const [next, json] = (await script.bytes(shard, { keys: [], args: [cursor, ...args] })) as [
          Buffer,
          Buffer,
        ];
        return [next, () => parse(JSON.parse(json.toString('latin1')))];
      }
    } catch (thrown) {
      if ((thrown as Error).name !== 'ReplyError') throw thrown;
      scripted = false;
    }
    const [next, keys] = await scanOnce(shard, cursor);
    return [next, () => plainly(keys)];
  }

  for (const shard of database.shards()) {
    const pages = scanPages((cursor) => read(shard, cursor));
    let page = await pages.next();
    while (!page.done) {
      const following = pages.next();
      // Its failure is met where it is awaited, unless the caller has left by then.
      following.catch(() => undefined);
      // The request leaves only when this turn of the event loop ends.
      await nextTurn();
      yield page.value();
      page = await following;
    }
  }
}

function parseMeasured(json: unknown): Measured[] {
  const [keys, types, sizes, expiring] = json as [ArrayLike<Bytes>, string[], number[], boolean[]];
  const batch = Array.from(keys, (key, index) => ({
    key,
    type: types[index] ?? 'none',
    bytes: sizes[index] ?? 0,
    expires: expiring[index] ?? false,
  }));
  return batch.filter(({ type }) => type !== 'none');
}

/** Every key with its type and size. */
export const walkMeasured = (database: Database, withMemory: boolean) =>
  walkInScript(database, {
    script: measureBatch,
    args: [BATCH, Number(withMemory)],
    parse: parseMeasured,
    plainly: (keys) => measureKeys(database, keys, withMemory),
  });
