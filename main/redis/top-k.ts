import { batches } from '../../common/batches';
import type { Client } from './connect';
import { highestFirst, parseScore, readTop, STEP, type Scored } from './scores';

export interface WeightedSet {
  key: string;
  /** Zero or more. */
  weight: number;
}

export interface TopKQuery {
  /** A member's score is the weighted sum of its scores, added in this order. */
  sets: WeightedSet[];
  count: number;
  /** `intersection` ranks as ZINTERSTORE does. `union` ranks as ZUNIONSTORE does, and needs scores of zero or more. */
  combine: 'intersection' | 'union';
  /** Says for each member whether it takes part. */
  filter?: (members: string[]) => Promise<boolean[]>;
}

/** The combined scores of the given members. Those that the combination leaves out are dropped. */
export async function scoreMembers(
  redis: Client,
  { sets, combine, filter }: Omit<TopKQuery, 'count'>,
  members: string[],
): Promise<Scored[]> {
  const scored: Scored[] = [];
  for (const batch of batches(members, STEP)) {
    const [columns, wanted] = await Promise.all([
      Promise.all(sets.map(({ key }) => redis.zmscore(key, batch))),
      filter?.(batch),
    ]);
    batch.forEach((member, row) => {
      if (wanted && !wanted[row]) return;
      let score = 0;
      for (const [column, { weight }] of sets.entries()) {
        const found = columns[column]?.[row];
        // Like Redis, count zero times infinity as zero.
        if (found != null) score += weight * parseScore(found) || 0;
        else if (combine === 'intersection') return;
      }
      scored.push({ member, score });
    });
  }
  return scored;
}

/**
 * The exact top of a weighted sum of sorted sets, by Fagin's threshold algorithm: read all sets from the top, look
 * each new member up in the others, and stop once no unread member can still enter. It only reads, in short steps.
 */
export async function topK(redis: Client, query: TopKQuery): Promise<Scored[]> {
  const { sets, count, combine } = query;
  const weighted = sets.filter(({ weight }) => weight > 0);
  if (count === 0 || sets.length === 0) return [];
  // With no weights every member ties, and only a full read of the sets finds the highest names.
  const leading = weighted.length > 0 && combine === 'intersection' ? weighted : sets;

  const seen = new Set<string>();
  let best: Scored[] = [];
  for (let depth = 0, step = Math.min(count + 12, STEP); ; depth += step, step = Math.min(step * 2, STEP)) {
    const slices = await Promise.all(leading.map(({ key }) => readTop(redis, key, depth, step)));
    const fresh: string[] = [];
    for (const { member } of slices.flat()) {
      if (!seen.has(member)) fresh.push(member);
      seen.add(member);
    }
    best = [...best, ...(await scoreMembers(redis, query, fresh))].sort(highestFirst).slice(0, count);

    const floors = slices.map((slice) => slice[step - 1]);
    const exhausted =
      combine === 'intersection' ? floors.includes(undefined) : floors.every((floor) => !floor);
    const threshold = leading.reduce(
      (sum, { weight }, index) => sum + (weight * (floors[index]?.score ?? 0) || 0),
      0,
    );
    // An unread member could tie with the threshold and win by its name, so the last must be above it.
    if (exhausted || (best[count - 1]?.score ?? -Infinity) > threshold) return best;
  }
}
