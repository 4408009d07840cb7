import type { ArticleFields } from './article';
import { nowInSeconds } from './days';
import { distinctTags, withoutTags } from './tags';

/** A step that can be taken on one article or on many. */
export type ArticleChange =
  | { action: 'publish' | 'unpublish' | 'trash' | 'restore' }
  | { action: 'schedule'; date: number }
  | { action: 'tag'; add: string[]; remove: string[] };

export function applyChange(fields: ArticleFields, change: ArticleChange): ArticleFields {
  switch (change.action) {
    case 'publish':
      if (fields.status === 'published') return fields;
      return { ...fields, status: 'published', date: Math.min(fields.date || Infinity, nowInSeconds()) };
    case 'schedule':
      return { ...fields, status: 'scheduled', date: change.date };
    case 'unpublish':
      return fields.status === 'trash' ? fields : { ...fields, status: 'draft' };
    case 'trash':
      return { ...fields, status: 'trash' };
    case 'restore':
      // As a draft: nothing should become public because someone looked in the trash.
      return fields.status === 'trash' ? { ...fields, status: 'draft' } : fields;
    case 'tag':
      return { ...fields, tags: distinctTags([...withoutTags(fields.tags, change.remove), ...change.add]) };
  }
}
