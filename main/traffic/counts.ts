import type { Database } from '../redis/database';
import { readTop } from '../redis/scores';
import { REQUEST_KINDS } from './request';
import { keysOf, type Window } from './windows';

/** A window's counts, under names such as `kind:view` and `country:DE`. */
export type Counts = Map<string, number>;

export interface Share {
  name: string;
  count: number;
}

const STEP = 2000;

/** Most pages share the lowest score, so reading stops where that begins. */
async function sumOfScores({ redis }: Database, key: string): Promise<number> {
  const size = await redis.zcard(key);
  const [lowest] = await readTop(redis, key, size - 1, Math.min(size, 1));
  let sum = 0;
  for (let start = 0; lowest && start < size; start += STEP) {
    const slice = await readTop(redis, key, start, STEP);
    sum += slice.reduce((part, { score }) => part + score, 0);
    if (slice.at(-1)?.score === lowest.score) return sum + (size - start - slice.length) * lowest.score;
  }
  return sum;
}

/** A window that another program wrote has only its pages, which then give its views. */
export async function readCounts(database: Database, site: string, window: Window): Promise<Counts> {
  const keys = keysOf(database.keys, site, window);
  // The names of the fields come from fixed lists, which bounds the hash.
  const stored = await database.redis.hgetall(keys.counts);
  const counts = new Map(Object.entries(stored).map(([name, count]) => [name, Number(count)]));
  if (!counts.has('kind:view') && window.grain !== 'minute')
    counts.set('kind:view', await sumOfScores(database, keys.pages));
  return counts;
}

export function addUp(windows: Counts[]): Counts {
  const total: Counts = new Map();
  for (const counts of windows)
    for (const [name, count] of counts) total.set(name, (total.get(name) ?? 0) + count);
  return total;
}

export const viewsIn = (counts: Counts) => counts.get('kind:view') ?? 0;

export const requestsIn = (counts: Counts) =>
  REQUEST_KINDS.reduce((sum, kind) => sum + (counts.get(`kind:${kind}`) ?? 0), 0);

/** The counts of one facet, the largest first. */
export function sharesOf(
  counts: Counts,
  facet: 'kind' | 'status' | 'country' | 'browser' | 'device',
): Share[] {
  return [...counts]
    .filter(([name, count]) => name.startsWith(`${facet}:`) && count > 0)
    .map(([name, count]) => ({ name: name.slice(facet.length + 1), count }))
    .sort((left, right) => right.count - left.count || (left.name < right.name ? -1 : 1));
}
