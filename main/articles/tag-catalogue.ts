import { foldTag, tidyTag } from '../../common/tags';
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
  /** Otherwise it has only Rubric's own names, and the sets that were guessed. */
  scanned: boolean;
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
  return { names, found, scanned: true };
}

/** Looks for a tag's sets under the spellings that people use, and notes them. Returns whether there is any. */
async function guessSets({ redis, keys }: Database, { names, found }: TagCatalogue, typed: string) {
  const tag = foldTag(typed);
  const name = names.get(tag);
  if (name === undefined) return false;
  const capitalised = [/^./u, /(?<=^|[ -])./gu].map((first) =>
    tag.replace(first, (one) => one.toUpperCase()),
  );
  const guesses = [...new Set([tag, name, tidyTag(typed), tag.toUpperCase(), ...capitalised])].sort();
  const exist = await Promise.all(guesses.map((spelling) => redis.exists(keys.articleTag(spelling))));
  found.set(
    tag,
    guesses.filter((_, at) => exist[at]),
  );
  return exist.includes(1);
}

const catalogues = perDatabase((database) => {
  let current: TagCatalogue | undefined;
  let scanning: Promise<TagCatalogue> | undefined;
  let refreshing: Promise<TagCatalogue> | undefined;
  let staleAt = 0;

  function scan() {
    const start = performance.now();
    return (scanning ??= scanCatalogue(database)
      .then((catalogue) => {
        staleAt = start + (performance.now() - start) * REST_FACTOR;
        return (current = catalogue);
      })
      .finally(() => (scanning = undefined)));
  }

  async function refresh(): Promise<TagCatalogue> {
    if ((await countKeys(database)) <= QUICK_SCAN_KEYS) return scan();
    const known = current ?? { names: await readNames(database), found: new Map(), scanned: false };
    staleAt = performance.now() + 2 * BACKGROUND_DELAY_MS;
    // A command that has ended by then never pays for this.
    const scanIfStale = () => current === known && scan().catch(() => undefined);
    setTimeout(() => void scanIfStale(), BACKGROUND_DELAY_MS).unref();
    return (current ??= known);
  }

  const latest = async () =>
    current && performance.now() < staleAt
      ? current
      : (refreshing ??= refresh().finally(() => (refreshing = undefined)));
  return { scan, latest };
});

/** The known tags. A connection's first caller waits for a scan; in a large database later ones do not. */
export async function tagCatalogue(database: Database): Promise<TagCatalogue> {
  const catalogue = await catalogues(database).latest();
  return catalogue.scanned ? catalogue : catalogues(database).scan();
}

/** For queries and lists, which write nothing: it waits for no long scan if each wanted tag's set can be guessed. */
export async function quickTagCatalogue(database: Database, wanted: string[] = []): Promise<TagCatalogue> {
  const catalogue = await catalogues(database).latest();
  if (catalogue.scanned) return catalogue;
  const guessed = await Promise.all(wanted.map((tag) => guessSets(database, catalogue, tag)));
  return guessed.every(Boolean) ? catalogue : tagCatalogue(database);
}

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
