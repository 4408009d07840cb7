import { hash } from 'node:crypto';
import type { ArticleFields } from '../../../common/article';

export const digest = (value: unknown) => hash('sha1', JSON.stringify(value), 'base64url').slice(0, 12);

/** Tells whether two states of an article are the same. That the scheduler has published one makes no difference. */
export const fieldsDigest = ({
  kind,
  status,
  title,
  slug,
  date,
  author,
  excerpt,
  tags,
  body,
}: ArticleFields) =>
  digest([
    kind,
    status.replace('scheduled', 'published'),
    title,
    slug,
    date,
    author,
    excerpt,
    tags,
    hash('sha1', body),
  ]);
