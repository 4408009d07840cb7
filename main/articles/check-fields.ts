import { ARTICLE_LIMITS, type ArticleFields } from '../../common/article';
import { RubricError } from '../../common/errors';
import { distinctTags } from '../../common/tags';

function within(what: string, size: number, limit: number, unit: string): void {
  if (size <= limit) return;
  const [found, most] = [size.toLocaleString(), limit.toLocaleString()];
  throw new RubricError('bad-input', `${what} has ${found} ${unit}; the limit is ${most}.`);
}

/** The fields as they will be stored, or an error that names the limit which they pass. */
export function checkFields(fields: ArticleFields): ArticleFields {
  // Half of a surrogate pair has no UTF-8 form.
  const text = (field: 'title' | 'slug' | 'author' | 'excerpt') => {
    within(`The ${field}`, fields[field].length, ARTICLE_LIMITS[field], 'characters');
    return fields[field].toWellFormed();
  };
  const tags = distinctTags(fields.tags.map((tag) => tag.toWellFormed()));
  within('The article', tags.length, ARTICLE_LIMITS.tags, 'tags');
  for (const tag of tags)
    within(`The tag "${tag.slice(0, 20)}…"`, tag.length, ARTICLE_LIMITS.tag, 'characters');
  within('The text', Buffer.byteLength(fields.body), ARTICLE_LIMITS.bodyBytes, 'bytes');
  if (fields.status === 'scheduled' && fields.date === 0) {
    throw new RubricError('bad-input', 'A scheduled article needs a date.');
  }
  const { kind, status, date, body } = fields;
  return {
    kind,
    status,
    date,
    body,
    tags,
    title: text('title'),
    slug: text('slug'),
    author: text('author'),
    excerpt: text('excerpt'),
  };
}
