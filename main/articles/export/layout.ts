import { createHash } from 'node:crypto';
import type { ArticleHeader } from '../../../common/article';
import { slugify } from '../../../common/slug';

export const EXPORT_VERSION = 1;

/** Written last, so a folder that has it is whole. */
export const MANIFEST = 'rubric-export.json';
export const MEDIA_FOLDER = 'media';

export const commentsFile = (articleFile: string) => articleFile.replace(/\.html$/, '.comments.json');

/**
 * Letters, digits and dashes, in at most 200 bytes. The id's digest keeps two names apart where a disk ignores
 * case or Unicode form, and keeps any from being one that Windows reserves.
 */
export function articleFile({ id, kind, date, slug, title }: ArticleHeader): string {
  const day = date > 0 ? slugify(new Date(date * 1000).toISOString().split('T')[0] ?? '') : '';
  const parts = [day, slugify(slug || title, 40), createHash('sha1').update(id).digest('hex').slice(0, 12)];
  return `${kind}s/${parts.filter(Boolean).join('-')}.html`;
}
