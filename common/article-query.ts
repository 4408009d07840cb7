import type { ArticleHeader, IndexName, Kind, Status } from './article';

/** In the order in which their weighted counts are added up. */
export const FACTORS = ['comments', 'views', 'likes'] as const;

export type Factor = (typeof FACTORS)[number];

export type Order =
  | { sort: IndexName }
  | {
      /** Percentages. */
      rank: Record<Factor, number>;
      /** Divide each count by the highest of its kind first, so that views do not drown the rest. */
      scaled: boolean;
    };

export interface ArticleQuery {
  expression: string;
  kind: Kind;
  /** `all` is everything but the trash. */
  status: Status | 'all';
  order: Order;
}

export const DEFAULT_QUERY: ArticleQuery = {
  expression: '',
  kind: 'post',
  status: 'published',
  order: { sort: 'date' },
};

export const statusesOf = ({ status }: Pick<ArticleQuery, 'status'>): Status[] =>
  status === 'all' ? ['published', 'scheduled', 'draft'] : [status];

export type Counts = Record<Factor, number>;

export interface ListedArticle extends ArticleHeader, Counts {
  score: number;
}

/** The indexes that make up a score, with their weights. `highest` gives the top count of each. */
export function weightsOf(
  order: Order,
  highest: (factor: Factor) => number,
): { index: IndexName; weight: number }[] {
  if ('sort' in order) return [{ index: order.sort, weight: 1 }];
  const weights = FACTORS.filter((factor) => order.rank[factor] > 0).map((factor) => ({
    index: factor,
    weight: order.rank[factor] / 100 / (order.scaled ? Math.max(highest(factor), 1) : 1),
  }));
  return weights.length > 0 ? weights : [{ index: 'date', weight: 1 }];
}
