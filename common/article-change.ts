import { isLive, type ArticleFields } from './article';
import { distinctTags, withoutTags } from './tags';

/** A step that makes no text public, so it can be taken on any number of articles unseen. */
export type ListedChange =
  { action: 'unpublish' | 'trash' | 'restore' } | { action: 'tag'; add: string[]; remove: string[] };

export type ArticleChange =
  ListedChange | { action: 'publish' | 'publishNow' } | { action: 'schedule'; date: number };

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
