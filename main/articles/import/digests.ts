import { hash } from 'node:crypto';
import { fieldsInUse, isRequired, storedText, type ArticleFields } from '../../../common/article';

export const digest = (value: unknown) => hash('sha1', JSON.stringify(value), 'base64url').slice(0, 12);

/** Tells whether two states of an article are the same. That the scheduler has published one makes no difference. */
export function fieldsDigest(article: ArticleFields): string {
  const values: Record<string, unknown> = {};
  for (const name of fieldsInUse(article))
    values[name] = isRequired(name) ? article[name] : storedText(article, name);
  if (article.status === 'scheduled') values.status = 'published';
  // Digesting a long text costs less than escaping it.
  values.body = hash('sha1', article.body);
  return digest(values);
}
