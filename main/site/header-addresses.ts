import { batches } from '../../common/batches';
import { canonicalPath } from '../../common/slug';
import { hrefOf } from '../articles/public-articles';
import { unlessWrongType } from '../articles/read-articles';
import { indexKey, PUBLISHED_POSTS } from '../articles/shelves';
import type { Database } from '../redis/database';
import { readMembers, STEP } from '../redis/scores';
import { createSnapshot } from '../redis/snapshot';

/**
 * Other programs put an address only in the header. These are found by reading the `url` of every published post,
 * and kept in memory, so that it works on a connection that cannot write.
 */
export function createHeaderAddresses(database: Database) {
  const { redis, keys } = database;
  let ids = new Map<string, string>();

  const scan = createSnapshot(async () => {
    const found = new Map<string, string>();
    for (const batch of batches(await readMembers(redis, indexKey(keys, PUBLISHED_POSTS, 'date')), STEP)) {
      const urls = await Promise.all(
        batch.map((id) => redis.hget(keys.articleHeader(id), 'url').catch(unlessWrongType)),
      );
      batch.forEach((id, row) => found.set(canonicalPath(hrefOf({ id, url: urls[row] ?? '' })), id));
    }
    ids = found;
  });

  return {
    /** What was last seen at a path. The caller checks it. */
    known: (path: string) => ids.get(path),
    /** A link that the site has just shown must work without waiting for a scan. */
    learn: (href: string, id: string) => void ids.set(canonicalPath(href), id),
    async search(path: string): Promise<string | undefined> {
      await scan.rested();
      return ids.get(path);
    },
  };
}

export type HeaderAddresses = ReturnType<typeof createHeaderAddresses>;
