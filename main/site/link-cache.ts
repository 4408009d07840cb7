import { shadowedCodes } from '../addresses';
import { locationOf } from '../links/destination';
import { readLinks, statusOf, type Link } from '../links/link';
import type { Database } from '../redis/database';
import { watchKeys } from '../redis/key-watch';
import { createFreshCache } from './fresh-cache';
import { gathered } from './gather';

/** A change that another process makes shows within this time. */
const FRESH_MS = 100;
/** Not every change is announced, such as SWAPDB, so a link is read again after this time in any case. */
const LONGEST_TRUST_MS = 60_000;
const MOST_CHARACTERS = 150_000_000;

export interface Target {
  link: Link;
  /** Nothing while the link does not redirect. */
  location: string | undefined;
  /** How long after its read it can be trusted at most. Redis announces an expiry only when it gets round to it. */
  trustedMs: number;
}

/** The links that were asked for lately. While Redis is away they go on redirecting as they last stood. */
export function createLinkCache(database: Database) {
  const { redis, keys } = database;
  /** Rises with each change that may concern any link, such as an article's taking an address. */
  let epoch = 0;

  const linkPrefix = keys.link('');
  const watch = watchKeys(database, [linkPrefix, keys.articlePaths(), keys.articleHeader('')], (changed) => {
    if (!changed) epoch++;
    for (const key of changed ?? []) {
      const [, code, part] = key.toString().split(':', 3);
      if (key[0] !== linkPrefix.charCodeAt(0)) epoch++;
      else if (code !== undefined && (part === undefined || part === 'details')) targets.expire(code);
    }
  });

  // A page such as /about is looked up as a link first. It is kept as `null`, and so does not fail while Redis is away.
  const targets = createFreshCache<Target | null>(
    database,
    MOST_CHARACTERS,
    (target) => (target ? target.link.url.length + target.link.title.length : 0),
    (target, readAt, now) =>
      target != null && now - readAt < target.trustedMs && now - watch.confirmedUpTo(readAt, now) < FRESH_MS,
  );

  const read = gathered(async (codes: string[]): Promise<(Target | null)[]> => {
    const [links, lives] = await Promise.all([
      readLinks(database, codes),
      Promise.all(codes.map((code) => redis.pttl(keys.link(code)))),
    ]);
    const shadowed = await shadowedCodes(
      database,
      links.filter((link) => link !== undefined),
    );
    return links.map((link, at) => {
      if (!link || shadowed.has(link.code)) return null;
      const lifeMs = lives[at] ?? -1;
      const location = statusOf(link) === 'active' ? locationOf(link.url) : undefined;
      return {
        link,
        location,
        trustedMs: lifeMs < 0 ? LONGEST_TRUST_MS : Math.min(lifeMs, LONGEST_TRUST_MS),
      };
    });
  });

  return {
    /** At once if the link is known to be unchanged, and otherwise after a read. */
    get: (code: string) => targets.get(code, epoch, () => read(code)),
    forget: (code: string) => targets.expire(code),
    close: () => watch.close(),
  };
}

export type LinkCache = ReturnType<typeof createLinkCache>;
