// Who wrote each published post, and which are pinned. Redis has no index of either, since other programs write
// headers too, so they are found by a scan and kept current from the feed of changes.
import pLimit from 'p-limit';
import { batches } from '../../common/batches';
import { slugify } from '../../common/slug';
import { headerValue, unlessWrongType } from '../articles/header';
import { isPublic } from '../articles/public-articles';
import { followChanges } from '../articles/public-state';
import { indexKey, PUBLISHED_POSTS } from '../articles/shelves';
import type { Database } from '../redis/database';
import { highestFirst, parseScore, readMembers, STEP, type Scored } from '../redis/scores';
import { createSnapshot } from '../redis/snapshot';

interface Credit extends Scored {
  author: string;
  pinned: boolean;
}

/** Each by the post's id. Its score is its date. */
interface Credits {
  all: Map<string, Credit>;
  pinned: Map<string, Credit>;
}

function put({ all, pinned }: Credits, id: string, credit: Credit | undefined): void {
  all.delete(id);
  pinned.delete(id);
  if (credit) all.set(id, credit);
  if (credit?.pinned) pinned.set(id, credit);
}

export function createPostCredits(database: Database) {
  const { redis, keys } = database;
  const index = indexKey(keys, PUBLISHED_POSTS, 'date');
  const readChanged = followChanges(database);
  const inTurn = pLimit(1);

  async function readCredits(ids: string[]): Promise<(Credit | undefined)[]> {
    const readOne = (id: string) =>
      redis.hmget(keys.articleHeader(id), 'author', 'pinned', 'status').catch(unlessWrongType);
    const [dates, headers] = await Promise.all([redis.zmscore(index, ids), Promise.all(ids.map(readOne))]);
    return ids.map((member, at) => {
      const [author, pinned, status] = (headers[at] ?? []).map((value) => value ?? undefined);
      const date = dates[at];
      if (date == null || !isPublic({ status })) return undefined;
      const isPinned = headerValue({ pinned }, 'pinned') === true;
      return { member, score: parseScore(date), author: author ?? '', pinned: isPinned };
    });
  }

  const scan = createSnapshot(async () => {
    const credits: Credits = { all: new Map(), pinned: new Map() };
    for (const batch of batches(await readMembers(redis, index), STEP)) {
      const read = await readCredits(batch);
      batch.forEach((id, at) => put(credits, id, read[at]));
    }
    return credits;
  });

  async function catchUp(): Promise<void> {
    const changed = await readChanged();
    if (changed === 'too many') scan.discard();
    if (changed === 'too many' || changed.length === 0) return;
    const read = await readCredits(changed);
    scan.amend((credits) => changed.forEach((id, at) => put(credits, id, read[at])));
  }

  const current = () => inTurn(catchUp).then(scan.rested);
  const newestFirst = (credits: Credit[]) => credits.sort(highestFirst).map(({ member }) => member);

  return {
    pinnedIds: async () => newestFirst([...(await current()).pinned.values()]),

    /** `slug` is a name through `slugify`, so spellings that differ in case or accents share a page. */
    async idsBy(slug: string): Promise<string[]> {
      const credits = [...(await current()).all.values()];
      const names = new Set(credits.map(({ author }) => author));
      const spellings = new Set([...names].filter((name) => slug !== '' && slugify(name) === slug));
      return newestFirst(credits.filter(({ author }) => spellings.has(author)));
    },
  };
}
