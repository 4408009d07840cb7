import type { ArticleQuery } from '../../common/article-query';
import { parseExpression } from '../../common/tag-expression';
import { testMembers } from '../articles/query/filter';
import { prepareSearches } from '../articles/query/find-articles';
import type { Database } from '../redis/database';
import type { Scored } from '../redis/scores';
import { scoreMembers } from '../redis/top-k';
import { highest } from './highest';
import type { Indexed } from './live-index';
import type { Matches } from './word-index';

export interface WordQuery {
  /** A match must answer one of these. */
  queries: ArticleQuery[];
  /** Otherwise, the order is that of the queries. */
  bestFirst: boolean;
}

/** The first `count` matches that Redis has on the queries' shelves and under their tags. */
export async function narrowMatches(
  database: Database,
  { items, scores }: Matches<Indexed>,
  { queries, bestFirst }: WordQuery,
  count = Infinity,
): Promise<Scored[]> {
  const { redis } = database;
  const searches = await Promise.all(
    queries.map((query) => prepareSearches(database, query, parseExpression(query.expression))),
  );
  async function passing(ids: string[]): Promise<Scored[]> {
    const scored = searches.flat().map(({ sets, filter }) => {
      const test = filter && ((members: string[]) => testMembers(redis, filter, members));
      return scoreMembers(redis, { sets, combine: 'intersection', filter: test }, ids);
    });
    return (await Promise.all(scored)).flat();
  }
  const idAt = (place: number) => items[place]?.id ?? '';

  if (!bestFirst) {
    const all = await passing(items.map(({ id }) => id));
    const places = highest(
      all.map(({ score }) => score),
      (place) => all[place]?.member ?? '',
      count,
    );
    return places.flatMap((place) => all[place] ?? []);
  }

  // The best few nearly always fill the page. Under a rare tag, more and more are tried.
  const found: Scored[] = [];
  for (let tried = 0, reach = count; found.length < count && tried < items.length; reach *= 8) {
    const places = highest(scores, idAt, reach).slice(tried);
    const passed = new Set((await passing(places.map(idAt))).map(({ member }) => member));
    for (const place of places)
      if (passed.has(idAt(place))) found.push({ member: idAt(place), score: scores[place] ?? 0 });
    tried = reach;
  }
  return found.slice(0, count);
}
