import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import { readHealth } from '../../keyspace/server';
import type { Database } from '../../redis/database';

/** While a script runs, Redis holds what it stores twice, and its allocator rounds up. */
const MEMORY_PER_BYTE = 2.5;
const ADVICE = 'Raise maxmemory, set maxmemory-policy to noeviction, and import again.';

/** The free memory of the fullest shard. All articles go to one, so the others' room does not help. */
async function leastRoom(database: Database): Promise<number> {
  const infos = await Promise.all(database.shards().map((shard) => shard.info('memory')));
  const figure = (info: string, name: string) =>
    Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)?.[1] ?? 0);
  return Math.min(
    ...infos.map((info) => (figure(info, 'maxmemory') || Infinity) - figure(info, 'used_memory')),
  );
}

/**
 * A full server with an evicting policy refuses no write: it deletes other keys. For such a server, this gives a
 * check to run before each write and at the end. It fails if the bytes do not fit, or if anything has been evicted.
 */
export async function evictionGuard(database: Database) {
  const start = await readHealth(database);
  const limit = start.limitBytes;
  if (!limit || !start.warnings.some(({ kind }) => kind === 'evicting-policy')) return undefined;

  return async function checkRoom(bytes: number): Promise<void> {
    const { evictedKeys } = await readHealth(database);
    const evicted = (evictedKeys ?? 0) - (start.evictedKeys ?? 0);
    if (evicted > 0)
      throw new RubricError(
        'refused',
        `Redis ran out of memory and evicted ${counted(evicted, 'key')} during the import, so articles may be incomplete. ${ADVICE}`,
      );
    if (bytes > 0 && bytes * MEMORY_PER_BYTE > (await leastRoom(database)))
      throw new RubricError(
        'refused',
        `The import does not fit in Redis's ${byteSize(limit)}, and Redis would evict other keys for it. What came in is whole. ${ADVICE}`,
      );
  };
}
