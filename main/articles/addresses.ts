import { createHash } from 'node:crypto';
import { isLive, type ArticleFields } from '../../common/article';
import { isReservedSegment } from '../../common/reserved-paths';
import { articlePath, slugify, slugStem } from '../../common/slug';
import { mayClaim } from '../addresses';
import type { Database } from '../redis/database';
import type { StoredArticle } from './read-articles';

export interface Address {
  slug: string;
  url: string;
  /** Whether it must still be won against other articles. */
  isNew: boolean;
}

const NUMBERED_ATTEMPTS = 9;

/** The addresses to try for an article, best first. One that it already has is kept, whoever chose it. */
export async function* addressesFor(
  database: Database,
  id: string,
  fields: ArticleFields,
  before: StoredArticle | undefined,
  exportedUrl?: string,
): AsyncGenerator<Address> {
  const { kind } = fields;
  if (
    !before &&
    exportedUrl !== undefined &&
    (exportedUrl === '' || (await mayClaim(database, id, exportedUrl)))
  )
    yield { slug: fields.slug, url: exportedUrl, isNew: true };
  if (before?.url && before.slug === fields.slug && before.kind === kind) {
    // While readers could not see the article, a link may have worked at its address.
    const goesLive = fields.status !== before.status && isLive(fields);
    if (!goesLive || (await mayClaim(database, id, before.url)))
      yield { slug: before.slug, url: before.url, isNew: false };
  }
  if (!slugify(fields.slug) && !isLive(fields)) yield { slug: '', url: '', isNew: false };

  const stem = slugStem(fields);
  const digest = () => createHash('sha256').update(id).digest('hex');
  for (let attempt = 1; attempt <= NUMBERED_ATTEMPTS + 2; attempt++) {
    // Counting on would make a thousand articles of one title cost half a million attempts.
    const suffix =
      attempt <= NUMBERED_ATTEMPTS ? attempt : digest().slice(0, 8 * (attempt - NUMBERED_ATTEMPTS));
    const slug = attempt === 1 ? stem : `${stem}-${suffix}`;
    const url = articlePath(kind, slug);
    if (kind === 'page' && isReservedSegment(slug)) continue;
    if (await mayClaim(database, id, url)) yield { slug, url, isNew: true };
  }
}
