import { isLive, type ArticleFields } from './article';
import { distinctTags, withoutTags } from './tags';

/** A step that can be taken on one article or on many. */
export type ArticleChange =
  | { action: 'publish' | 'publishNow' | 'unpublish' | 'trash' | 'restore' }
  | { action: 'schedule'; date: number }
  | { action: 'tag'; add: string[]; remove: string[] };

export function applyChange(fields: ArticleFields, change: ArticleChange): ArticleFields {
  switch (change.action) {
    case 'publish':
      // The store schedules it instead if its date has not come by Redis's clock.
      return isLive(fields) ? fields : { ...fields, status: 'published' };
    case 'publishNow':
      return fields.status === 'published' ? fields : { ...fields, status: 'published', date: 0 };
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
