import { distance } from 'fastest-levenshtein';
import { KINDS } from '../../common/article';
import { canonicalPath, slugify } from '../../common/slug';
import { countPublished, readOldestPublic } from '../articles/public-articles';
import type { Database } from '../redis/database';

export interface Match {
  href: string;
  title: string;
}

interface Name {
  text: string;
  words: Set<string>;
}

const READ_BATCH = 1000;
/** A wrong suggestion is taken in one click, so none is better than a weak one. */
const LEAST_LIKENESS = 0.7;
/** An address that was cut off must keep this much to be known by its start. */
const SHORTEST_START = 10;

const nameOf = (text: string): Name => ({ text, words: new Set(text.split(/[-_]/).filter(Boolean)) });

/** The last part of a path that has letters, less its extension. */
function slugIn(address: string): string {
  const parts = canonicalPath(address).replace(/\?.*/s, '').split('/');
  const named = parts.findLast((part) => /\p{L}/u.test(part) && !/^(index\.\w+|amp|feed|page)$/.test(part));
  return slugify((named ?? '').replace(/\.(html?|php|aspx?)$/, ''), 200);
}

/** From 0 to 1: by shared words, by a shared start, or by spelling. */
function likeness(wanted: Name, name: Name): number {
  if (wanted.text === name.text) return 1;
  let shared = 0;
  for (const word of wanted.words) if (name.words.has(word)) shared++;
  const byWords = (1.9 * shared) / (wanted.words.size + name.words.size);
  const longest = Math.max(wanted.text.length, name.text.length);
  const share = Math.min(wanted.text.length, name.text.length) / longest;
  if (wanted.text.length >= SHORTEST_START && name.text.startsWith(wanted.text))
    return Math.max(byWords, LEAST_LIKENESS + 0.25 * share);
  return share < LEAST_LIKENESS ? byWords : Math.max(byWords, 1 - distance(wanted.text, name.text) / longest);
}

/** Gives a function that finds the published article whose slug or title is most like an address. */
export async function createArticleMatcher(database: Database) {
  const candidates: { match: Match; name: Name }[] = [];
  for (const kind of KINDS) {
    const count = await countPublished(database, kind);
    for (let offset = 0; offset < count; offset += READ_BATCH)
      for (const { href, title } of await readOldestPublic(database, kind, offset, READ_BATCH))
        for (const text of new Set([slugIn(href), slugify(title)]))
          if (text) candidates.push({ match: { href, title }, name: nameOf(text) });
  }

  return (address: string): Match | undefined => {
    const wanted = nameOf(slugIn(address));
    let best: Match | undefined;
    let mostLike = LEAST_LIKENESS;
    for (const { match, name } of candidates) {
      const like = likeness(wanted, name);
      if (like < mostLike) continue;
      best = match;
      mostLike = like;
    }
    return best;
  };
}
