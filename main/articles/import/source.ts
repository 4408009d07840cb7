import type { ArticleWrite } from '../write-article';

/** An article as an importer hands it over. */
export interface SourceArticle extends Pick<ArticleWrite, 'fields' | 'aliases' | 'comments' | 'counts'> {
  /** The same for the same article in every export of its site, so that importing again duplicates nothing. */
  id: string;
}

export interface Remark {
  /** What it is about, as its owner would name it. */
  item: string;
  reason: string;
}

export type SourceEntry =
  | { article: SourceArticle; item: string }
  /** Left out. */
  | { skipped: Remark }
  /** Imported, but not quite as it was. */
  | { notice: Remark }
  /** The share of the source that has been read. */
  | { read: number };

export type Source = AsyncIterable<SourceEntry> | Iterable<SourceEntry>;
