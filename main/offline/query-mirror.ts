import { listedDate } from '../../common/article';
import { statusesOf, weightsOf, type ArticleQuery, type ListedArticle } from '../../common/article-query';
import { matches, parseExpression, replaceTags } from '../../common/tag-expression';
import { foldTag } from '../../common/tags';
import { mostUsedFirst, type TagCount } from '../articles/tags';
import { highestFirst } from '../redis/scores';
import type { Entry } from './mirror';
import { searchFor } from './search-words';

/** Every match of a query and a text search, in the order that the server would give. */
export function queryEntries(entries: Entry[], query: ArticleQuery, search: string) {
  const parsed = parseExpression(query.expression);
  const expression = parsed && replaceTags(parsed, (name) => ({ type: 'tag', name: foldTag(name) }));
  const statuses = statusesOf(query);
  const hasWords = searchFor(search);

  const isShelved = ({ header }: Entry) => header.kind === query.kind && statuses.includes(header.status);
  const weights = weightsOf(query.order, (factor) =>
    entries.reduce((most, entry) => (isShelved(entry) ? Math.max(most, entry.counts[factor]) : most), 0),
  );
  const scoreOf = ({ header, counts }: Entry) =>
    weights.reduce(
      (sum, { index, weight }) => sum + weight * (index === 'date' ? listedDate(header) : counts[index]),
      0,
    );

  const found = entries.filter(
    (entry) =>
      (!expression || matches(expression, (tag) => entry.foldedTags.includes(tag))) &&
      hasWords(entry.words) &&
      isShelved(entry),
  );

  /** Bare numbers sort many times faster than entries, so they tell which entries need sorting at all. */
  function first(count: number) {
    const scores = new Float64Array(found.map(scoreOf));
    const lowest = scores.toSorted().at(-count) ?? -Infinity;
    return found
      .filter((_, index) => (scores[index] ?? 0) >= lowest)
      .map((entry) => ({ member: entry.header.id, score: scoreOf(entry), entry }))
      .sort(highestFirst)
      .slice(0, count);
  }
  return {
    ids: () => first(found.length).map(({ member }) => member),
    total: found.length,
    page: (offset: number, limit: number): ListedArticle[] =>
      first(offset + limit)
        .slice(offset)
        .map(({ entry, score }) => ({ ...entry.header, ...entry.counts, score })),
  };
}

export function countTags(entries: Entry[]): TagCount[] {
  const tags = new Map<string, TagCount>();
  for (const { header, foldedTags } of entries) {
    foldedTags.forEach((tag, index) => {
      const count = tags.get(tag) ?? { name: header.tags[index] ?? tag, published: 0, other: 0 };
      count[header.kind === 'post' && header.status === 'published' ? 'published' : 'other']++;
      tags.set(tag, count);
    });
  }
  return [...tags.values()].sort(mostUsedFirst);
}
