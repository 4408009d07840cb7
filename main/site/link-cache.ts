import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { shadowedCodes } from '../addresses';
import { locationOf } from '../links/destination';
import { readLinks, statusOf, type Link } from '../links/link';
import type { Database } from '../redis/database';
import { readOrKeep } from './fresh-cache';

/** A change that another process makes shows within this time. */
const FRESH_MS = 100;
/** A known link waits no longer than this for a Redis that hangs. */
const PATIENCE_MS = 250;
const MOST_CHARACTERS = 50_000_000;
const MOST_NOT_LINKS = 20_000;

export interface Target {
  link: Link;
  /** Nothing while the link does not redirect. */
  location: string | undefined;
  readAt: number;
}

const sameRoute = (left: Link, right: Link) => left.url === right.url && left.campaign === right.campaign;

/** The links that were asked for lately. While Redis is away they go on redirecting as they last stood. */
export function createLinkCache(database: Database) {
  const targets = new LRUCache<string, Target>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ link }) => 1000 + link.url.length + link.title.length,
  });
  // A page such as /about is looked up as a link first, and must not fail for that while Redis is away.
  const notLinks = new LRUCache<string, true>({ max: MOST_NOT_LINKS });
  let gathering: { codes: Set<string>; read: Promise<unknown>; impatient: Promise<unknown> } | undefined;

  async function read(codes: string[]): Promise<void> {
    const readAt = performance.now();
    const links = await readLinks(database, codes);
    const shadowed = await shadowedCodes(
      database,
      links.filter((link) => link !== undefined),
    );
    codes.forEach((code, at) => {
      const link = links[at];
      if (!link || shadowed.has(code)) {
        notLinks.set(code, true);
        return void targets.delete(code);
      }
      notLinks.delete(code);
      const known = targets.peek(code)?.link;
      const location = statusOf(link) === 'active' ? locationOf(link.url) : undefined;
      // The click recorder keeps a link's key names for as long as it is handed the same object.
      targets.set(code, {
        link: known && sameRoute(known, link) ? Object.assign(known, link) : link,
        location,
        readAt,
      });
    });
  }

  /** All codes that are asked for in one turn of the event loop are read together. */
  function gather(code: string) {
    if (!gathering) {
      const codes = new Set<string>();
      const reading = new Promise(setImmediate).then(() => {
        gathering = undefined;
        return read([...codes]);
      });
      const impatient = Promise.race([
        reading.catch(() => undefined),
        sleep(PATIENCE_MS, undefined, { ref: false }),
      ]);
      gathering = { codes, read: reading, impatient };
    }
    gathering.codes.add(code);
    return gathering;
  }

  return {
    /** The link, if it was read just now. */
    fresh(code: string): Target | undefined {
      const target = targets.get(code);
      return target && performance.now() - target.readAt < FRESH_MS ? target : undefined;
    },
    async load(code: string): Promise<Target | undefined> {
      if (targets.has(code)) await gather(code).impatient;
      else await readOrKeep<unknown>(database, notLinks.get(code), () => gather(code).read);
      return targets.get(code);
    },
    forget: (code: string) => void targets.delete(code),
  };
}

export type LinkCache = ReturnType<typeof createLinkCache>;
