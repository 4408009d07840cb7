import { INDEXES } from '../../common/article';
import { FACTORS, type Order } from '../../common/article-query';
import type { Expression } from '../../common/tag-expression';
import type { Client } from '../../main/redis/connect';
import type { Keys } from '../../main/redis/keys';
import { parseScored } from '../../main/redis/scores';

/**
 * What a query means, done literally: store each intersection and union, intersect with an index or a weighted
 * intersection of indexes, and read a page. The tests' oracle and the benchmark's baseline.
 */
export async function runRecipe(
  redis: Client,
  keys: Keys,
  expression: Expression | undefined,
  order: Order,
  offset: number,
  limit: number,
) {
  const steps: (string | number)[][] = [];
  function store(command: string, sources: string[], weights?: number[]): string {
    const target = keys.articleComputedTags(`recipe:${steps.length}`);
    steps.push([command, target, sources.length, ...sources, ...(weights ? ['WEIGHTS', ...weights] : [])]);
    return target;
  }
  function evaluate(node: Expression): string {
    if (node.type === 'tag') return keys.articleTag(node.name);
    if (node.type === 'not') return store('zdiffstore', [keys.articleIndex('date'), evaluate(node.operand)]);
    return store(node.type === 'and' ? 'zinterstore' : 'zunionstore', node.operands.map(evaluate));
  }
  async function ranking({ rank, scaled }: Extract<Order, { rank: unknown }>): Promise<string> {
    const sources = FACTORS.map((factor) => keys.articleIndex(INDEXES[factor]));
    const tops = scaled
      ? await Promise.all(sources.map((key) => redis.zrevrange(key, 0, 0, 'WITHSCORES')))
      : [];
    return store(
      'zinterstore',
      sources,
      FACTORS.map((factor, at) => rank[factor] / 100 / Math.max(1, Number(tops[at]?.[1] ?? 1))),
    );
  }

  const index = 'sort' in order ? keys.articleIndex(INDEXES[order.sort]) : await ranking(order);
  const result = expression ? store('zinterstore', [evaluate(expression), index], [0, 1]) : index;
  const stored = steps.map(([command, ...args]) => redis.call(String(command), args));
  const [flat, total] = await Promise.all([
    redis.zrevrange(result, offset, offset + limit - 1, 'WITHSCORES'),
    redis.zcard(result),
    ...stored,
  ]);
  const clear = () => Promise.all(steps.map(([, target]) => redis.del(String(target))));
  return { page: parseScored(flat), total, clear };
}
