import type { ArticleHeader } from '../../../common/article';
import { contentKeyOf, HEADER_FIELDS, toHeader, toRawHeader, type RawHeader } from '../../articles/header';
import { unlessWrongType } from '../../articles/read-articles';
import type { Database } from '../../redis/database';
import type { Guard } from '../guarded-write';
import { hasType } from './fault';

export interface StoredHeader extends ArticleHeader {
  key: string;
  contentKey: string;
  raw: RawHeader;
}

/** The headers of those of the articles that still have one. */
export async function readStoredHeaders({ redis, keys }: Database, ids: string[]): Promise<StoredHeader[]> {
  const headers = ids.map(async (id) => {
    const key = keys.articleHeader(id);
    const raw = toRawHeader((await redis.hmget(key, ...HEADER_FIELDS).catch(unlessWrongType)) ?? []);
    return raw ? [{ ...toHeader(id, raw), key, contentKey: contentKeyOf(keys, id, raw.content), raw }] : [];
  });
  return (await Promise.all(headers)).flat();
}

/** The header still has these fields as they were read. */
export const unchanged = ({ key, raw }: StoredHeader, ...fields: (keyof RawHeader)[]): Guard[] => [
  hasType(key, 'hash'),
  ...fields.map((field): Guard => [['HGET', key, field], raw[field] ?? null]),
];

/** The title for people, and the id for looking it up. */
export const called = ({ id, title }: StoredHeader) => (title ? `"${title.slice(0, 60)}" (${id})` : id);

export const standingOf = ({ kind, status }: StoredHeader) =>
  `${status === 'trash' ? 'trashed' : status} ${kind}`;
