import { hash } from 'node:crypto';
import { fieldsOf, type ArticleFields } from '../../../common/article';

export const digest = (value: unknown) => hash('sha1', JSON.stringify(value), 'base64url').slice(0, 12);

/** Tells whether two states of an article are the same. That the scheduler has published one makes no difference. */
export function fieldsDigest(article: ArticleFields): string {
  const fields = fieldsOf(article);
  if (fields.status === 'scheduled') fields.status = 'published';
  // Digesting a long text costs less than escaping it.
  fields.body = hash('sha1', fields.body);
  return digest(fields);
}
