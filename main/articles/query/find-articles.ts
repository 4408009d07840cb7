import {
  FACTORS,
  statusesOf,
  weightsOf,
  type ArticleQuery,
  type ListedArticle,
} from '../../../common/article-query';
import { parseExpression, tagsIn, type Expression } from '../../../common/tag-expression';
import { tidyTag } from '../../../common/tags';
import type { Database } from '../../redis/database';
import { highestFirst, readTop, type Scored } from '../../redis/scores';
import { readCounts, readHeaders } from '../read-articles';
import { indexKey, tagKey, type Shelf } from '../shelves';
import { spellingsOf, tagCatalogue } from '../tag-catalogue';
import { countMatches } from './count';
import { resolveFilter } from './filter';
import { findTop, readRange, type PlanName, type Search } from './plans';

export interface Range {
  offset: number;
  limit: number;
}

const EVERYTHING: Expression = { type: 'and', operands: [] };

async function highestCounts({ redis, keys }: Database, shelves: Shelf[]) {
  const tops = await Promise.all(
    FACTORS.map((factor) =>
      Promise.all(shelves.map((shelf) => readTop(redis, indexKey(keys, shelf, factor), 0, 1))),
    ),
  );
  return tops.map((entries) => Math.max(0, ...entries.flat().map(({ score }) => score)));
}

/** One search for each shelf that the query spans. */
export async function prepareSearches(
  database: Database,
  query: ArticleQuery,
  expression: Expression | undefined,
) {
  const { redis, keys } = database;
  const { order, kind } = query;
  const shelves = statusesOf(query).map((status) => ({ kind, status }));
  const catalogue = expression && tagsIn(expression).length > 0 ? await tagCatalogue(database) : undefined;
  const highest = 'rank' in order && order.scaled ? await highestCounts(database, shelves) : [];
  const weights = weightsOf(order, (factor) => highest[FACTORS.indexOf(factor)] ?? 0);

  return Promise.all(
    shelves.map(async (shelf) => {
      const sets = weights.map(({ index, weight }) => ({
        key: indexKey(keys, shelf, index),
        weight,
      })) as Search['sets'];
      const keysOf = (tag: string) => {
        const spellings = [...(catalogue ? spellingsOf(catalogue, tag) : []), tidyTag(tag)];
        return [...new Set(spellings.map((spelling) => tagKey(keys, shelf, spelling)))];
      };
      return { sets, filter: expression && (await resolveFilter(redis, expression, sets[0].key, keysOf)) };
    }),
  );
}

/** Pages through several whole indexes as through one, without reading the largest from its top. */
async function readIndexes(
  { redis }: Database,
  indexes: string[],
  { offset, limit }: Range,
): Promise<Scored[]> {
  const sizes = indexes.length > 1 ? await Promise.all(indexes.map((key) => redis.zcard(key))) : [0];
  const largest = Math.max(...sizes);
  // Even if all the others ranked higher, this many of the largest would lie before the page.
  const skipped = Math.max(0, offset - (sizes.reduce((sum, size) => sum + size) - largest));
  const ranges = await Promise.all(
    indexes.map((key, at) =>
      readRange(redis, key, at === sizes.indexOf(largest) ? skipped : 0, offset + limit),
    ),
  );
  return ranges
    .flat()
    .sort(highestFirst)
    .slice(offset - skipped);
}

/** One page of ids with their scores, in the order that the ZINTERSTORE recipe gives. */
export async function findIds(database: Database, query: ArticleQuery, range: Range, prefer?: PlanName) {
  const expression = parseExpression(query.expression);
  const searches = await prepareSearches(database, query, expression);
  if (!expression && 'sort' in query.order && !prefer) {
    const page = await readIndexes(
      database,
      searches.map(({ sets }) => sets[0].key),
      range,
    );
    return { page: page.slice(0, range.limit), plan: 'index' as PlanName, total: undefined };
  }
  const count = range.offset + range.limit;
  const found = await Promise.all(
    searches.map((search) => findTop(database.redis, { ...search, count }, prefer)),
  );
  return {
    page: found
      .flatMap(({ top }) => top)
      .sort(highestFirst)
      .slice(range.offset, count),
    plan: found[0]?.plan ?? 'index',
    total: found.every(({ total }) => total !== undefined)
      ? found.reduce((sum, { total = 0 }) => sum + total, 0)
      : undefined,
  };
}

export async function countArticles(database: Database, query: ArticleQuery): Promise<number> {
  const searches = await prepareSearches(database, query, parseExpression(query.expression) ?? EVERYTHING);
  const totals = await Promise.all(
    searches.map(({ sets, filter }) =>
      filter ? countMatches(database.redis, { sets, filter }) : Promise.resolve(0),
    ),
  );
  return totals.reduce((sum, total) => sum + total, 0);
}

/** The articles behind a page of ids. */
export async function readListed(database: Database, page: Scored[]): Promise<ListedArticle[]> {
  const headers = await readHeaders(
    database,
    page.map(({ member }) => member),
  );
  const counts = await readCounts(database, headers);
  return headers.map(
    (header, row) => ({ ...header, ...counts[row], score: page[row]?.score }) as ListedArticle,
  );
}

/** One page of articles. `total` comes with it where it costs nothing; otherwise `countArticles` gives it. */
export async function findArticles(database: Database, query: ArticleQuery, range: Range) {
  const { page, total } = await findIds(database, query, range);
  return { items: await readListed(database, page), total };
}
