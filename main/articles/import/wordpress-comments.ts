import type { Comment } from '../comments';
import { whyNoPublicComment } from './wordpress-access';
import { plainLine, plainText } from './wordpress-plain-text';
import { dateOf, field, type Element } from './wordpress-xml';

export function* readComments(item: Element, name: string) {
  const comments: Comment[] = [];
  const privateComments: string[] = [];
  for (const [index, element] of item.children.filter((child) => child.name === 'wp:comment').entries()) {
    const id = field(element, 'wp:comment_id') || String(index);
    const state = field(element, 'wp:comment_approved');
    let reason = whyNoPublicComment(element);
    if (reason) privateComments.push(`wp-${id}`);
    if (state === 'spam' || state === 'trash') reason = `WordPress had it in ${state}.`;
    if (reason) {
      yield { skipped: { item: `comment ${id} on ${name}`, reason } };
      continue;
    }
    const parent = field(element, 'wp:comment_parent');
    comments.push({
      id: `wp-${id}`,
      author: plainLine(field(element, 'wp:comment_author')),
      email: field(element, 'wp:comment_author_email'),
      date: dateOf(element, 'wp:comment_date') ?? 0,
      text: plainText(field(element, 'wp:comment_content')),
      approved: state === '1',
      ...(Number(parent) > 0 && { parent: `wp-${parent}` }),
    });
  }
  return { comments, privateComments };
}
