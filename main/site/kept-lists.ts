import { digestListed, type PublicHeader } from '../articles/public-articles';
import type { Database } from '../redis/database';
import type { Answer } from './answer';
import type { Frame } from './frame';

/** What no digest covers, such as the forms of a cover, shows within this time. */
const LONGEST_LIFE_MS = 60_000;

interface Kept {
  frame: Frame;
  subject: string;
  /** None for a page that cannot be kept. */
  posts: Pick<PublicHeader, 'id' | 'contentKey'>[];
  /** Of the posts, as they were just before the page was made. */
  digest: string | undefined;
  expiresAt: number;
}

interface ListRequest {
  stale: Answer | undefined;
  frame: Frame;
  /** All that the page depends on besides its posts' headers and openings, such as their ids. */
  subject: string;
}

/** Keeps a list's page while its posts are unchanged. Checking that takes one command, and making it takes twenty. */
export function createListKeeper(database: Database) {
  const kept = new WeakMap<Answer, Kept>();

  return async (
    { stale, frame, subject }: ListRequest,
    make: () => Promise<{ answer: Answer; posts: PublicHeader[] } | undefined>,
  ): Promise<Answer | undefined> => {
    const last = stale && kept.get(stale);
    const isSameList = last?.frame === frame && last.subject === subject && last.posts.length > 0;
    const digest = isSameList ? await digestListed(database, last.posts) : undefined;
    if (last && digest !== undefined && digest === last.digest && performance.now() < last.expiresAt)
      return stale;

    const made = await make();
    if (!made) return undefined;
    const posts = made.posts.map(({ id, contentKey }) => ({ id, contentKey }));
    const expiresAt = performance.now() + LONGEST_LIFE_MS;
    kept.set(made.answer, { frame, subject, posts, digest, expiresAt });
    return made.answer;
  };
}
