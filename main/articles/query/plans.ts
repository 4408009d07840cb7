import { batches } from '../../../common/batches';
import type { Client } from '../../redis/connect';
import { highestFirst, parseScored, readMembers, readTop, STEP, type Scored } from '../../redis/scores';
import { scoreMembers, topK, type WeightedSet } from '../../redis/top-k';
import { coverOf, estimateShare, testMembers, type Cover, type Filter } from './filter';

/** What each plan does, in the words of "Explain". Every plan only reads, and gives the same result. */
export const PLANS = {
  index: 'Read a range of the index.',
  intersect: 'The tags are small: intersect their sets, and sort what matches.',
  walk: 'The tags are common: walk the index from the top, test each batch, and stop at a full page.',
  threshold: 'Read the weighted indexes from the top until no unread article can still enter the page.',
};

export type PlanName = keyof typeof PLANS;

/** The highest-scoring matches on one shelf. */
export interface Search {
  /** The indexes whose weighted sum is the score; at least one. */
  sets: [WeightedSet, ...WeightedSet[]];
  filter?: Filter;
  /** How many from the top are wanted. */
  count: number;
}

export interface Found {
  plan: PlanName;
  top: Scored[];
  /** Known if the plan came upon every match. */
  total?: number;
}

/** ZINTER over a set of this size takes a few milliseconds even if all of it matches. */
const LARGEST_INTERSECTED = 5000;

const plainIndex = ({ sets: [first, ...others] }: Pick<Search, 'sets'>) =>
  others.length === 0 && first.weight === 1 ? first.key : undefined;

async function keepMatches<Item>(redis: Client, filter: Filter, items: Item[], idOf: (item: Item) => string) {
  const kept: Item[] = [];
  for (const batch of batches(items, STEP)) {
    const wanted = await testMembers(redis, filter, batch.map(idOf));
    kept.push(...batch.filter((_, row) => wanted[row]));
  }
  return kept;
}

/** Every match with its score, in no order. */
export async function readCover(
  redis: Client,
  sets: Search['sets'],
  filter: Filter,
  cover: Cover,
): Promise<Scored[]> {
  const small = cover.terms.every(([smallest = '']) => filter.sizeOf(smallest) <= LARGEST_INTERSECTED);
  const index = plainIndex({ sets });

  if (small && index !== undefined) {
    const replies = await Promise.all(
      cover.terms.map((term) =>
        redis.call(
          'zinter',
          term.length + 1,
          ...term,
          index,
          'WEIGHTS',
          ...term.map(() => 0),
          1,
          'WITHSCORES',
        ),
      ),
    );
    const united = new Map(
      replies.flatMap((reply) => parseScored(reply as string[])).map((entry) => [entry.member, entry]),
    );
    return cover.exact
      ? [...united.values()]
      : keepMatches(redis, filter, [...united.values()], ({ member }) => member);
  }
  const replies = await Promise.all(
    cover.terms.map((term) => (small ? redis.zinter(term.length, term) : readMembers(redis, term[0] ?? ''))),
  );
  const ids = [...new Set(replies.flat())];
  const matching = small && cover.exact ? ids : await keepMatches(redis, filter, ids, (id) => id);
  return scoreMembers(redis, { sets, combine: 'intersection' }, matching);
}

/** Gives up, with `undefined`, once it has read `budget` ids without filling the page. */
async function walk(redis: Client, index: string, filter: Filter, count: number, budget: number) {
  const top = new Map<string, Scored>();
  let step = Math.ceil((1.4 * count + 4) / estimateShare(filter));
  for (let depth = 0; depth <= budget; depth += step, step *= 2) {
    step = Math.min(step, STEP);
    const slice = await readTop(redis, index, depth, step);
    for (const entry of await keepMatches(redis, filter, slice, ({ member }) => member))
      top.set(entry.member, entry);
    if (top.size >= count || slice.length < step) return [...top.values()].slice(0, count);
  }
  return undefined;
}

/** Picks a plan by the sets' sizes and runs it. `prefer` overrides the choice wherever that plan applies. */
export async function findTop(redis: Client, search: Search, prefer?: PlanName): Promise<Found> {
  const { sets, filter, count } = search;
  const index = prefer === 'threshold' ? undefined : plainIndex(search);
  const cover = filter && coverOf(filter);

  // Reading from the top costs about this many ids, each also looked up in the other sets.
  const depth = filter ? (count * sets.length ** 2) / estimateShare(filter) : 0;
  const fromTheTop = !cover || (prefer ? prefer !== 'intersect' : depth * 2 < cover.size);
  if (fromTheTop && index === undefined) {
    const test = filter && ((ids: string[]) => testMembers(redis, filter, ids));
    return {
      plan: 'threshold',
      top: await topK(redis, { sets, count, combine: 'intersection', filter: test }),
    };
  }
  if (!filter) return { plan: 'index', top: await readRange(redis, sets[0].key, 0, count) };

  // Tags that exclude each other fool the estimate, so a walk may cost no more than the intersection would.
  const walked = fromTheTop
    ? await walk(redis, sets[0].key, filter, count, cover?.size ?? Infinity)
    : undefined;
  if (walked || !cover) return { plan: 'walk', top: walked ?? [] };

  const all = await readCover(redis, sets, filter, cover);
  return { plan: 'intersect', top: all.sort(highestFirst).slice(0, count), total: all.length };
}

export async function readRange(redis: Client, index: string, start: number, end: number): Promise<Scored[]> {
  const range: Scored[] = [];
  for (let depth = start; depth < end && range.length === depth - start; depth += STEP) {
    range.push(...(await readTop(redis, index, depth, Math.min(STEP, end - depth))));
  }
  return range;
}
