import { FACTORS, type Order } from '../../common/article-query';
import { INDEX_NAMES } from '../../common/article';
import { RubricError } from '../../common/errors';
import { SITE_PAGES } from '../../common/reserved-paths';
import { parseExpression } from '../../common/tag-expression';

export const POPULAR = { rank: { comments: 25, views: 25, likes: 50 }, scaled: false } satisfies Order;

/** Far tighter than an editor's, because anyone can send these. */
const VISITOR_LIMITS = { length: 500, tags: 10, depth: 8 };
export const LAST_SEARCH_PAGE = 100;

/** `undefined` for the best match first. */
function orderOf(parameters: URLSearchParams): Order | undefined {
  const name = parameters.get('sort');
  if (!name) return undefined;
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
  return { words: parameters.get('q')?.trim() ?? '', expression, order: orderOf(parameters) };
}

/** The parameters of a search for words, also where WordPress takes one: at `/?s=` and `/page/2?s=`. */
export function wordSearchAt(path: string, query: string): URLSearchParams | undefined {
  if (!/(?:^|&)[qs]=/.test(query)) return undefined;
  const parameters = new URLSearchParams(query);
  if (SITE_PAGES.search.test(path)) return parameters.has('q') ? parameters : undefined;
  const latest = SITE_PAGES.latest.exec(path);
  const words = parameters.get('s');
  if (!latest || words === null) return undefined;
  parameters.delete('s');
  parameters.set('q', words);
  parameters.set('page', latest[1] ?? parameters.get('paged') ?? '1');
  return parameters;
}
