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
  /** Epoch seconds. A scheduled article goes live then. Left at 0, it is set when the article is published. */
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
  /** Empty until the article has a slug. */
  url: string;
  /** When Rubric last wrote it, in epoch seconds; 0 if it never has. */
  updated: number;
}

export type Article = ArticleHeader & ArticleFields;

export const BLANK_ARTICLE: ArticleFields = {
  kind: 'post',
  status: 'draft',
  title: '',
  slug: '',
  date: 0,
  author: '',
  excerpt: '',
  tags: [],
  body: '',
};

export function fieldsOf({
  kind,
  status,
  title,
  slug,
  date,
  author,
  excerpt,
  tags,
  body,
}: ArticleFields): ArticleFields {
  return { kind, status, title, slug, date, author, excerpt, tags, body };
}

export function sameFields(left: ArticleFields, right: ArticleFields): boolean {
  const header = (fields: ArticleFields) => JSON.stringify(fieldsOf({ ...fields, body: '' }));
  return left.body === right.body && header(left) === header(right);
}

/** Readers see it, or will without anyone acting. Edits to such an article wait for Update. */
export const isLive = ({ status }: Pick<ArticleFields, 'status'>) =>
  status === 'published' || status === 'scheduled';

/** The date that lists show and sort by. */
export const listedDate = ({ date, updated }: Pick<ArticleHeader, 'date' | 'updated'>) => date || updated;

/** The four indexes: Rubric's name for each → its name in keys. */
export const INDEXES = {
  date: 'date',
  comments: 'comment_count',
  likes: 'no_of_likes',
  views: 'views',
} as const;

export type IndexName = keyof typeof INDEXES;

export const INDEX_NAMES = Object.keys(INDEXES) as IndexName[];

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
