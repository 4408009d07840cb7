import { tagsIn, type Expression } from '../../../common/tag-expression';
import { unlessRefused } from '../../failures';
import type { Client } from '../../redis/connect';
import { readMembers } from '../../redis/scores';
import { scoreMembers } from '../../redis/top-k';
import { coverOf, testMembers, type Filter } from './filter';
import { readCover, type Search } from './plans';

/** Inclusion and exclusion needs up to 2ⁿ counts for n tags. */
const MOST_TAGS_COUNTED = 5;
/** The most look-ups in one ZINTERCARD, which keeps it to about ten milliseconds. */
const MOST_LOOKUPS = 100_000;

/** A sum of intersections' sizes: the sets of each, as a bit mask → how often it counts. */
type Sum = Map<number, number>;

function multiply(left: Sum, right: Sum): Sum {
  const product: Sum = new Map();
  for (const [leftSets, leftTimes] of left) {
    for (const [rightSets, rightTimes] of right) {
      product.set(leftSets | rightSets, (product.get(leftSets | rightSets) ?? 0) + leftTimes * rightTimes);
    }
  }
  return product;
}

function complement(sum: Sum): Sum {
  const negated = new Map([...sum].map(([sets, times]) => [sets, -times]));
  return negated.set(0, (negated.get(0) ?? 0) + 1);
}

function expand(expression: Expression, keys: string[]): Sum {
  const everything: Sum = new Map([[0, 1]]);
  switch (expression.type) {
    case 'tag':
      return new Map([[1 << keys.indexOf(expression.name), 1]]);
    case 'not':
      return complement(expand(expression.operand, keys));
    case 'and':
      return expression.operands.map((operand) => expand(operand, keys)).reduce(multiply, everything);
    case 'or':
      return complement(
        expression.operands.map((operand) => complement(expand(operand, keys))).reduce(multiply, everything),
      );
  }
}

/** Counts inside Redis by inclusion and exclusion. `undefined` if that would take too long, or before Redis 7. */
async function countByIntersections(
  redis: Client,
  indexes: string[],
  filter: Filter,
): Promise<number | undefined> {
  const keys = [...new Set(tagsIn(filter.expression))];
  if (keys.length > MOST_TAGS_COUNTED) return undefined;
  const terms = [...expand(filter.expression, keys)]
    .filter(([, times]) => times !== 0)
    .map(([mask, times]) => ({ times, sets: [...keys.filter((_, bit) => mask & (1 << bit)), ...indexes] }));
  const sizeOf = (key: string) => (indexes.includes(key) ? filter.universe : filter.sizeOf(key));
  if (terms.some(({ sets }) => Math.min(...sets.map(sizeOf)) * (sets.length - 1) > MOST_LOOKUPS))
    return undefined;

  let total = 0;
  // One at a time, so that other clients get a turn between them.
  for (const { times, sets } of terms) {
    const size =
      sets.length === 1 ? filter.universe : await redis.zintercard(sets.length, sets).catch(unlessRefused);
    if (size === undefined) return undefined;
    total += times * size;
  }
  return total;
}

/** The exact number of matches, in commands that are all short. */
export async function countMatches(
  redis: Client,
  { sets, filter }: Required<Omit<Search, 'count'>>,
): Promise<number> {
  const counted = await countByIntersections(
    redis,
    sets.map(({ key }) => key),
    filter,
  );
  if (counted !== undefined) return counted;

  const cover = coverOf(filter);
  if (cover && cover.size < filter.universe) return (await readCover(redis, sets, filter, cover)).length;
  const test = (ids: string[]) => testMembers(redis, filter, ids);
  return (
    await scoreMembers(
      redis,
      { sets, combine: 'intersection', filter: test },
      await readMembers(redis, sets[0].key),
    )
  ).length;
}
