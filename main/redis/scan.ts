import type { Database } from './database';

/** Makes users' text match only itself in a SCAN pattern. */
export const escapeGlob = (text: string) => text.replace(/[\\*?[\]]/g, '\\$&');

export async function countKeys(database: Database): Promise<number> {
  const sizes = await Promise.all(database.shards().map((shard) => shard.dbsize()));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** The keys that match, a batch at a time, from every shard. A batch may be empty, and a key may come twice. */
export async function* scanKeys(database: Database, glob: string, type?: string): AsyncGenerator<string[]> {
  for (const shard of database.shards()) {
    let cursor = '0';
    do {
      const filter = type ? ['TYPE', type] : [];
      const reply = await shard.call('scan', cursor, 'MATCH', glob, 'COUNT', 2000, ...filter);
      const [next, keys] = reply as [string, string[]];
      cursor = next;
      yield keys;
    } while (cursor !== '0');
  }
}

/** A hash's fields and values, a batch at a time. A field may come twice. */
export async function* scanHash({ redis }: Database, key: string): AsyncGenerator<[string, string][]> {
  let cursor = '0';
  do {
    const [next, flat] = await redis.hscan(key, cursor, 'COUNT', 1000);
    cursor = next;
    yield pairs(flat);
  } while (cursor !== '0');
}

/** Redis lists fields with their values, and members with their scores, in one flat reply. */
export function pairs<Item>(flat: readonly Item[]): [Item, Item][] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [
    flat[2 * index] as Item,
    flat[2 * index + 1] as Item,
  ]);
}
