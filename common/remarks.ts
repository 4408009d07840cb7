import { counted } from './counted';

/** "3 posts, 0 pages and 1 comment", and images if there are any. */
export function describeContents(found: Record<'posts' | 'pages' | 'comments' | 'images', number>): string {
  const posts = counted(found.posts, 'post');
  const pages = counted(found.pages, 'page');
  const comments = counted(found.comments, 'comment');
  return found.images > 0
    ? `${posts}, ${pages}, ${comments} and ${counted(found.images, 'image')}`
    : `${posts}, ${pages} and ${comments}`;
}

/** Gathers the items that share a reason, so that 100 menu entries make one line of a report. */
export function groupByReason(
  remarks: readonly { item: string; reason: string }[],
): [reason: string, items: string[]][] {
  const groups = new Map<string, string[]>();
  for (const { item, reason } of remarks) {
    const items = groups.get(reason) ?? [];
    groups.set(reason, items);
    items.push(item);
  }
  return [...groups];
}
