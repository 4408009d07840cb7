import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import { readHealth } from '../../keyspace/server';
import type { Database } from '../../redis/database';

/** While a script runs, Redis holds what it stores twice, and its allocator rounds up. */
const MEMORY_PER_BYTE = 2.5;
const ADVICE = 'Raise maxmemory, set maxmemory-policy to noeviction, and import again.';

/**
 * A full server with an evicting policy refuses no write: it deletes other keys. For such a server, this gives a
 * check to run before each write and at the end. It fails if the bytes do not fit, or if anything has been evicted.
 */
export async function evictionGuard(database: Database) {
  const start = await readHealth(database);
  const limit = start.limitBytes;
  if (!limit || !start.warnings.some(({ kind }) => kind === 'evicting-policy')) return undefined;

  return async function checkRoom(bytes: number): Promise<void> {
    const { evictedKeys, usedBytes } = await readHealth(database);
    const evicted = (evictedKeys ?? 0) - (start.evictedKeys ?? 0);
    if (evicted > 0)
      throw new RubricError(
        'refused',
        `Redis ran out of memory and evicted ${counted(evicted, 'key')} during the import, so articles may be incomplete. ${ADVICE}`,
      );
    if (bytes > 0 && (usedBytes ?? 0) + bytes * MEMORY_PER_BYTE > limit)
      throw new RubricError(
        'refused',
        `The import does not fit in Redis's ${byteSize(limit)}, and Redis would evict other keys for it. What came in is whole. ${ADVICE}`,
      );
  };
}
