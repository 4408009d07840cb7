export const KINDS = ['post', 'page'] as const;
export const STATUSES = ['draft', 'scheduled', 'published', 'trash'] as const;

export type Kind = (typeof KINDS)[number];
export type Status = (typeof STATUSES)[number];

/** Everything about an article that an editor can change. */
export interface ArticleFields {
  kind: Kind;
  status: Status;
  title: string;
  /** Left empty, it is made from the title when the article is first published or scheduled. */
  slug: string;
  /** Epoch seconds. A scheduled article goes live then. */
  date: number;
  author: string;
  excerpt: string;
  /** Display names, in the editor's order. */
  tags: string[];
  /** HTML, stored exactly as given. */
  body: string;
}

/** An article as lists show it. */
export interface ArticleHeader extends Omit<ArticleFields, 'body'> {
  id: string;
  url: string;
}

export interface Article extends ArticleHeader, ArticleFields {
  /** A digest of the stored header and body, so it also changes when another program writes them. */
  version: string;
}

/** The four indexes: Rubric's name for each → its name in keys. */
export const INDEXES = {
  date: 'date',
  comments: 'comment_count',
  likes: 'no_of_likes',
  views: 'views',
} as const;

export type IndexName = keyof typeof INDEXES;

export const ARTICLE_LIMITS = {
  bodyBytes: 4_000_000,
  title: 1000,
  slug: 200,
  author: 200,
  excerpt: 10_000,
  tags: 500,
  tag: 200,
  imageBytes: 10_000_000,
};
