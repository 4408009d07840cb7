import { matches, replaceTags, tagsIn, type Expression } from '../../../common/tag-expression';
import type { Client } from '../../redis/connect';

/** A tag expression over one shelf: its tags are the keys of sets that exist, and their sizes are known. */
export interface Filter {
  expression: Expression;
  sizeOf: (key: string) => number;
  /** The size of the shelf's index. */
  universe: number;
}

/** Sizes up the sets behind an expression's tags. A tag with no set becomes an empty OR, which nothing matches. */
export async function resolveFilter(
  redis: Client,
  expression: Expression,
  indexKey: string,
  keysOf: (tag: string) => string[],
): Promise<Filter> {
  const keys = [...new Set([indexKey, ...tagsIn(expression).flatMap(keysOf)])];
  const sizes = await Promise.all(keys.map((key) => redis.zcard(key)));
  const sizeOf = (key: string) => sizes[keys.indexOf(key)] ?? 0;
  const resolved = replaceTags(expression, (tag) => {
    const operands = keysOf(tag).flatMap((name): Expression[] =>
      sizeOf(name) > 0 ? [{ type: 'tag', name }] : [],
    );
    return operands.length === 1 && operands[0] ? operands[0] : { type: 'or', operands };
  });
  return { expression: resolved, sizeOf, universe: sizeOf(indexKey) };
}

/** Says for each id whether it matches, with one ZMSCORE for each tag. */
export async function testMembers(redis: Client, { expression }: Filter, ids: string[]): Promise<boolean[]> {
  if (ids.length === 0) return [];
  const keys = [...new Set(tagsIn(expression))];
  const scores = await Promise.all(keys.map((key) => redis.zmscore(key, ids)));
  const columns = new Map(keys.map((key, index) => [key, scores[index]]));
  return ids.map((_, row) => matches(expression, (key) => columns.get(key)?.[row] != null));
}

/** The share of the shelf that would match if tags were independent of each other. */
export function estimateShare(filter: Filter, expression = filter.expression): number {
  const share = (operand: Expression) => estimateShare(filter, operand);
  switch (expression.type) {
    case 'tag':
      return Math.min(1, filter.sizeOf(expression.name) / Math.max(filter.universe, 1));
    case 'not':
      return 1 - share(expression.operand);
    case 'and':
      return expression.operands.reduce((product, operand) => product * share(operand), 1);
    case 'or':
      return 1 - expression.operands.reduce((product, operand) => product * (1 - share(operand)), 1);
  }
}

/** Intersections of sets that between them hold every match. */
export interface Cover {
  /** The keys of each intersection, smallest set first. */
  terms: string[][];
  /** They hold nothing but matches. */
  exact: boolean;
  /** The most ids that they can hold. */
  size: number;
}

/** The cheapest cover, or `undefined` where only the whole shelf is one, as for `NOT a`. */
export function coverOf(filter: Filter, expression = filter.expression): Cover | undefined {
  const cover = (terms: string[][], exact: boolean) => {
    for (const term of terms) term.sort((left, right) => filter.sizeOf(left) - filter.sizeOf(right));
    return { terms, exact, size: terms.reduce((sum, [smallest = '']) => sum + filter.sizeOf(smallest), 0) };
  };
  if (expression.type === 'tag') return cover([[expression.name]], true);
  if (expression.type === 'not') return undefined;

  const parts = expression.operands.map((operand) => coverOf(filter, operand));
  const covers = parts.filter((part) => part !== undefined);
  const exact = covers.length === parts.length && covers.every((part) => part.exact);
  if (expression.type === 'or') {
    return covers.length === parts.length
      ? cover(
          covers.flatMap(({ terms }) => terms),
          exact,
        )
      : undefined;
  }
  // Multiplying out several unions could give exponentially many terms, so only the smallest takes part.
  const common = covers.filter(({ terms }) => terms.length === 1).flatMap(({ terms }) => terms.flat());
  const unions = covers
    .filter(({ terms }) => terms.length !== 1)
    .sort((left, right) => left.size - right.size);
  if (!unions[0]) return common.length > 0 ? cover([common], exact) : undefined;
  return cover(
    unions[0].terms.map((term) => [...term, ...common]),
    exact && unions.length === 1,
  );
}
