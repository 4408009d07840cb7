import { tagsIn, type Expression } from '../../../common/tag-expression';
import { unlessRefused } from '../../failures';
import type { Client } from '../../redis/connect';
import { readMembers, STEP } from '../../redis/scores';
import { defineScript } from '../../redis/script';
import { scoreMembers } from '../../redis/top-k';
import countSharedSource from './count-shared.lua?raw';
import { coverOf, testMembers, type Filter } from './filter';
import { readCover, type Search } from './plans';

const countSharedScript = defineScript<number>([countSharedSource], { readOnly: true });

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

/** The size of an intersection, in steps if it is large or Redis has no ZINTERCARD (before 7). */
async function countShared(redis: Client, keys: string[], sizeOf: (key: string) => number): Promise<number> {
  const sets = keys.toSorted((left, right) => sizeOf(left) - sizeOf(right));
  const smallest = sizeOf(sets[0] ?? '');
  if (sets.length === 1) return smallest;
  const atOnce =
    smallest * (sets.length - 1) <= MOST_LOOKUPS
      ? await redis.zintercard(sets.length, sets).catch(unlessRefused)
      : undefined;
  if (atOnce !== undefined) return atOnce;
  let shared = 0;
  for (let rank = 0; rank < smallest; rank += STEP)
    shared += await countSharedScript(redis, { keys: sets, args: [rank, rank + STEP - 1] });
  return shared;
}

/** Counts inside Redis by inclusion and exclusion. `undefined` for an expression with too many tags. */
async function countByIntersections(
  redis: Client,
  indexes: string[],
  filter: Filter,
): Promise<number | undefined> {
  const keys = [...new Set(tagsIn(filter.expression))];
  if (keys.length > MOST_TAGS_COUNTED) return undefined;
  const sizeOf = (key: string) => (indexes.includes(key) ? filter.universe : filter.sizeOf(key));
  let total = 0;
  // One at a time, so that other clients get a turn between them.
  for (const [mask, times] of expand(filter.expression, keys)) {
    const sets = [...keys.filter((_, bit) => mask & (1 << bit)), ...indexes];
    if (times !== 0) total += times * (await countShared(redis, sets, sizeOf));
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
  ).catch(unlessRefused);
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
