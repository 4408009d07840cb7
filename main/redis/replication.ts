// WAIT would block the connection that everything shares, and the documented ACL rules do not allow it.
import { LRUCache } from 'lru-cache';
import { unlessRefused } from '../failures';
import { perDatabase, type Database } from './database';

/** Redis drops a replica that is silent for a minute, and sentinels replace a primary that is cut off sooner. */
const LONGEST_WAIT_MS = 60_000;

/** For each primary, how far it has written and how far its best replica has followed. With no replica, all the way. */
function readProgress(database: Database) {
  return Promise.all(
    database.shards().map(async (shard) => {
      const info = (await shard.info('replication').catch(unlessRefused)) ?? '';
      const replicas = [...info.matchAll(/state=online,offset=(\d+)/g)].map(([, offset]) => Number(offset));
      const written = Number(/^master_repl_offset:(\d+)/m.exec(info)?.[1] ?? 0);
      return { written, followed: replicas.length > 0 ? Math.max(...replicas) : Infinity };
    }),
  );
}

const firstAsked = perDatabase(
  () => new LRUCache<string, { at: number; written: number[] }>({ max: 10_000 }),
);

/**
 * Whether a write that the primary has would also survive a failover. Replicas report once a second, so a caller asks
 * again with the same id for its write.
 */
export async function isReplicated(database: Database, writeId: string): Promise<boolean> {
  const progress = await readProgress(database);
  const first = firstAsked(database).get(writeId) ?? {
    at: performance.now(),
    written: progress.map(({ written }) => written),
  };
  firstAsked(database).set(writeId, first);
  const isFollowed = progress.every(
    ({ written, followed }, shard) => followed >= Math.min(written, first.written[shard] ?? 0),
  );
  return isFollowed || performance.now() - first.at > LONGEST_WAIT_MS;
}
