import { foldTag } from '../../common/tags';
import { perDatabase, type Database } from '../redis/database';
import { countKeys, scanHash, scanKeys } from '../redis/scan';

/**
 * Rubric names a tag's set by the folded tag, and lists it in a hash. Other programs may write any spelling and
 * list nothing, so their sets are found by scanning the keyspace.
 */
export interface TagCatalogue {
  /** Folded tag → display name. */
  names: Map<string, string>;
  /** Folded tag → how it is spelled in the names of the sets that were found. */
  found: Map<string, string[]>;
}

/** A keyspace up to this size is scanned in a few milliseconds, so callers wait for it. */
const QUICK_SCAN_KEYS = 20_000;
/** How long a catalogue serves, as a multiple of the time that its scan took. */
const REST_FACTOR = 50;
const BACKGROUND_DELAY_MS = 1000;

async function readNames(database: Database): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for await (const entries of scanHash(database, database.keys.articleTagNames())) {
    for (const [tag, name] of entries) names.set(tag, name);
  }
  return names;
}

async function scanCatalogue(database: Database): Promise<TagCatalogue> {
  const { articleTag } = database.keys;
  const [names, found] = [await readNames(database), new Map<string, string[]>()];
  for await (const keys of scanKeys(database, articleTag.glob, 'zset')) {
    for (const spelling of keys.flatMap((key) => articleTag.parse(key) ?? [])) {
      const tag = foldTag(spelling);
      found.set(tag, [...new Set(found.get(tag)).add(spelling)].sort());
      if (!names.has(tag)) names.set(tag, spelling);
    }
  }
  return { names, found };
}

const catalogues = perDatabase((database) => {
  let current: TagCatalogue | undefined;
  let scanning: Promise<TagCatalogue> | undefined;
  let [staleAt, scanned] = [0, false];

  function scan() {
    const start = performance.now();
    return (scanning ??= scanCatalogue(database)
      .then((catalogue) => {
        [staleAt, scanned] = [start + (performance.now() - start) * REST_FACTOR, true];
        return (current = catalogue);
      })
      .finally(() => (scanning = undefined)));
  }

  async function refresh(): Promise<TagCatalogue> {
    if ((await countKeys(database)) <= QUICK_SCAN_KEYS) return scan();
    current ??= { names: await readNames(database), found: new Map() };
    if (current.names.size === 0 && !scanned) return scan();
    staleAt = performance.now() + 2 * BACKGROUND_DELAY_MS;
    // A command that has ended by then never pays for this.
    setTimeout(() => void scan().catch(() => undefined), BACKGROUND_DELAY_MS).unref();
    return current;
  }

  let refreshing: Promise<TagCatalogue> | undefined;
  return async (wanted: readonly string[]) => {
    const catalogue =
      current && performance.now() < staleAt
        ? current
        : await (refreshing ??= refresh().finally(() => (refreshing = undefined)));
    return scanned || wanted.every((name) => catalogue.names.has(foldTag(name))) ? catalogue : scan();
  };
});

/** The known tags. In a large database the answer does not wait for a scan, unless a wanted tag is unknown. */
export const tagCatalogue = (database: Database, wanted: readonly string[] = []) =>
  catalogues(database)(wanted);

/** The catalogue's names, with those that Rubric has stored this very moment. */
export async function currentTagNames(database: Database): Promise<Map<string, string>> {
  const [{ names }, stored] = await Promise.all([tagCatalogue(database), readNames(database)]);
  return new Map([...names, ...stored]);
}

/** Every spelling under which a tag may have a set. New members join the first. */
export function spellingsOf({ found }: TagCatalogue, name: string): [string, ...string[]] {
  const tag = foldTag(name);
  const [first = tag, ...others] = found.get(tag) ?? [];
  return [first, ...new Set([...others, tag].filter((spelling) => spelling !== first))];
}
