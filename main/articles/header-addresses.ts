import { batches } from '../../common/batches';
import { canonicalPath } from '../../common/slug';
import { perDatabase } from '../redis/database';
import { readMembers, STEP } from '../redis/scores';
import { createSnapshot } from '../redis/snapshot';
import { hrefOf } from './public-articles';
import { unlessWrongType } from './header';
import { indexKey, PUBLISHED_POSTS } from './shelves';

/**
 * Other programs put an address only in the header, and claim none. These are found by reading the `url` of every
 * published post, and kept in memory, so that it works on a connection that cannot write.
 */
export const headerAddressesOf = perDatabase(({ redis, keys }) => {
  let ids = new Map<string, string>();
  let scannedAt = -Infinity;
  let heldSince: number | undefined;

  const scan = createSnapshot(async () => {
    const found = new Map<string, string>();
    for (const batch of batches(await readMembers(redis, indexKey(keys, PUBLISHED_POSTS, 'date')), STEP)) {
      const urls = await Promise.all(
        batch.map((id) => redis.hget(keys.articleHeader(id), 'url').catch(unlessWrongType)),
      );
      const paths = batch.map((id, row) => canonicalPath(hrefOf({ id, url: urls[row] ?? '' })));
      const claims = await redis.hmget(keys.articlePaths(), ...paths);
      batch.forEach((id, row) => claims[row] !== id && found.set(paths[row] ?? '', id));
    }
    ids = found;
    scannedAt = performance.now();
  });

  return {
    /** What was last seen at a path. The caller checks it. */
    known: (path: string) => ids.get(path),
    /** A link that the site has just shown must work without waiting for a scan. */
    learn: (href: string, id: string) => void ids.set(canonicalPath(href), id),
    /** While `work` runs, one scan does for all who accept an older one. An import would only read its own posts again. */
    async withOneScan<Result>(work: () => Promise<Result>): Promise<Result> {
      heldSince = performance.now();
      return work().finally(() => (heldSince = undefined));
    },
    /** A caller that asks for many paths can accept an older scan. */
    async search(path: string, mostAgeMs = 0): Promise<string | undefined> {
      const now = mostAgeMs > 0 && heldSince !== undefined ? heldSince : performance.now();
      if (now - scannedAt >= mostAgeMs) await scan.rested();
      return ids.get(path);
    },
  };
});
