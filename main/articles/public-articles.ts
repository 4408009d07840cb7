// The one place that decides what readers may see.
import { LRUCache } from 'lru-cache';
import type { ArticleHeader, Kind } from '../../common/article';
import { batches } from '../../common/batches';
import { bodyText } from '../../common/body-text';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { STEP } from '../redis/scores';
import { defineScript } from '../redis/script';
import digestSource from './digest-listed.lua?raw';
import { indexKey } from './shelves';
import { HEADER_FIELDS, readHeader, unlessWrongType, type RawHeader } from './header';

export interface PublicHeader extends ArticleHeader {
  href: string;
  contentKey: string;
}

/** Stricter than the console: a status that Rubric does not know may be another program's word for a draft. */
export const isPublic = (raw: RawHeader) => (raw.status ?? 'published') === 'published';

/** An article's address on this site, as a browser spells it. Whatever the header says, it never leads elsewhere. */
export function hrefOf({ id, url }: Pick<ArticleHeader, 'id' | 'url'>): string {
  const local = url.trim().replace(/^(?:[a-z]+:)?\/\/[^/?#]*/i, '');
  const { pathname, search } = new URL(`http://site/${local}`);
  const href = pathname.replace(/^\/+/, '/') + search;
  return href === '/' ? `/posts/${encodeURIComponent(id)}` : href;
}

/** Those of the articles that are published, whatever index the ids came from. Tags are as the headers list them. */
export async function readPublicHeaders(database: Database, ids: string[]): Promise<PublicHeader[]> {
  const headers: PublicHeader[] = [];
  for (const batch of batches(ids, STEP)) {
    for (const read of await Promise.all(batch.map((id) => readHeader(database, id)))) {
      if (read && isPublic(read.raw))
        headers.push({ ...read.header, href: hrefOf(read.header), contentKey: read.contentKey });
    }
  }
  return headers;
}

const dateIndexOf = ({ keys }: Database, kind: Kind) => indexKey(keys, { kind, status: 'published' }, 'date');

export const countPublished = (database: Database, kind: Kind) =>
  database.redis.zcard(dateIndexOf(database, kind));

/** A part of the published posts or pages, counted from the oldest. */
export async function readOldestPublic(database: Database, kind: Kind, offset: number, limit: number) {
  const ids = await database.redis.zrange(dateIndexOf(database, kind), offset, String(offset + limit - 1));
  return readPublicHeaders(database, ids);
}

const OPENING_BYTES = 2000;
const EXCERPT_LENGTH = 200;

const openings = new LRUCache<string, string>({ max: 5000 });

/** The first words that a body's page shows, for an article that has no excerpt. */
export function openingOf(body: string): string {
  const html = body.slice(0, OPENING_BYTES);
  const known = openings.get(html);
  if (known !== undefined) return known;
  const text = bodyText(html)
    .replace(/\s+/g, ' ')
    .replace(/\uFFFD+$/, '')
    .trim();
  const cut = () => text.slice(0, EXCERPT_LENGTH).replace(/ \S{0,30}$|[\uD800-\uDBFF]$/, '');
  const opening = text.length > EXCERPT_LENGTH ? `${cut()}…` : text;
  // Copies, because a piece of a string keeps all of it alive.
  openings.set(structuredClone(html), structuredClone(opening));
  return opening;
}

export const withExcerpts = ({ redis }: Database, headers: PublicHeader[]) =>
  Promise.all(
    headers.map(async (header) => {
      if (header.excerpt) return header;
      const start = await redis.getrange(header.contentKey, 0, OPENING_BYTES - 1).catch(unlessWrongType);
      return { ...header, excerpt: openingOf(start ?? '') };
    }),
  );

const digestScript = defineScript<string>([digestSource], { readOnly: true });

/** Changes with anything that a list shows of these articles. `undefined` where Redis runs no script on them. */
export const digestListed = (
  { redis, keys }: Database,
  articles: Pick<PublicHeader, 'id' | 'contentKey'>[],
) =>
  digestScript(redis, {
    keys: articles.flatMap(({ id, contentKey }) => [keys.articleHeader(id), contentKey]),
    args: [OPENING_BYTES - 1, ...HEADER_FIELDS],
  }).catch(unlessRefused);
