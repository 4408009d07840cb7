import { FACTORS, type Order } from '../../common/article-query';
import { INDEX_NAMES } from '../../common/article';
import { RubricError } from '../../common/errors';
import { parseExpression } from '../../common/tag-expression';

export const POPULAR = { rank: { comments: 25, views: 25, likes: 50 }, scaled: false } satisfies Order;

/** Far tighter than an editor's, because anyone can send these. */
const VISITOR_LIMITS = { length: 500, tags: 10, depth: 8 };
export const LAST_SEARCH_PAGE = 100;

function orderOf(parameters: URLSearchParams): Order {
  const name = parameters.get('sort') || 'date';
  const sort = INDEX_NAMES.find((index) => index === name);
  if (sort) return { sort };
  if (name !== 'rank')
    throw new RubricError('bad-input', `The order is one of: ${INDEX_NAMES.join(', ')}, rank.`);

  const rank = { ...POPULAR.rank };
  if (FACTORS.some((factor) => parameters.has(factor)))
    for (const factor of FACTORS) rank[factor] = Number(parameters.get(factor));
  if (!FACTORS.every((factor) => rank[factor] >= 0 && rank[factor] <= 100))
    throw new RubricError('bad-input', 'A weight is a percentage from 0 to 100.');
  return { rank, scaled: parameters.has('scaled') };
}

/** A visitor's search, or a failure that says what is wrong with it. */
export function parseSearch(parameters: URLSearchParams, page: number) {
  const expression = parameters.get('tags') ?? '';
  parseExpression(expression, VISITOR_LIMITS);
  if (page > LAST_SEARCH_PAGE)
    throw new RubricError('bad-input', `A search has at most ${LAST_SEARCH_PAGE} pages. Narrow it down.`);
  return { expression, order: orderOf(parameters) };
}
