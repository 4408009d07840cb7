import type { ArticleFields, RequiredFields } from '../../../common/article';
import type { ArticleWrite } from '../write-article';

/** An article as an importer hands it over. */
export interface SourceArticle extends Pick<ArticleWrite, 'aliases' | 'comments' | 'counts' | 'original'> {
  /** The same for the same article in every export of its site, so that importing again duplicates nothing. */
  id: string;
  /** Optional fields that a source does not have are blank. */
  fields: RequiredFields & Partial<ArticleFields>;
  /** The ids of comments that were never for readers. Any that an earlier import brought are deleted. */
  privateComments?: string[];
  /** In Rubric's own export: the digest of the fields as they were exported, before anyone edited the file. */
  exported?: string;
}

export interface SourceImage {
  name: string;
  bytes: Buffer;
  fileName: string;
  added?: number;
}

export interface Remark {
  /** What it is about, as its owner would name it. */
  item: string;
  reason: string;
}

export type SourceEntry =
  | { article: SourceArticle; item: string }
  /** Comes before the articles that show it. */
  | { image: SourceImage }
  /** Left out. */
  | { skipped: Remark }
  /** Imported, but not quite as it was. */
  | { notice: Remark }
  /** The share of the source that has been read. */
  | { read: number };

export type Source = AsyncIterable<SourceEntry> | Iterable<SourceEntry>;

/** `kept`: the source has changed, but so has the article here, whose text stays. */
export type Outcome = 'created' | 'updated' | 'unchanged' | 'kept';
