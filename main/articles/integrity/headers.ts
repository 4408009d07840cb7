import type { ArticleHeader } from '../../../common/article';
import { articlePath } from '../../../common/slug';
import { unlessRefused } from '../../failures';
import type { Guard, Step } from '../../keyspace/guarded-write';
import { hasField, hasType, unreadableRecord, type Fault, type Repair } from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { defineScript } from '../../redis/script';
import { headerFaults, readHeader, unlessWrongType, type RawHeader } from '../header';
import { readRevisions, type Revision } from '../revisions';
import { indexKey } from '../shelves';
import { versionSource } from '../version';
import announceSource from './announce.lua?raw';

export interface StoredHeader extends ArticleHeader {
  key: string;
  contentKey: string;
  raw: RawHeader;
}

const announce = defineScript([versionSource, announceSource]);

/** The headers of those of the articles that still have one. */
export async function readStoredHeaders(database: Database, ids: string[]): Promise<StoredHeader[]> {
  const readings = await Promise.all(ids.map((id) => readHeader(database, id)));
  return readings
    .filter((reading) => reading !== undefined)
    .map(({ header, raw, contentKey }) => ({
      ...header,
      key: database.keys.articleHeader(header.id),
      contentKey,
      raw,
    }));
}

/** A header of the published layout points at a body. Any other hash may only share its name and a `title`. */
export const looksForeign = ({ raw }: StoredHeader) =>
  raw.format === undefined && !/^\S+:\S+$/.test(raw.content ?? '');

/** A header from a newer Rubric may mean something else by its fields, so nothing is compared with it. */
export const isJudged = ({ raw }: StoredHeader) => headerFaults(raw)[0]?.problem !== 'newer';

/** The header still has these fields as they were read. */
export const unchanged = ({ key, raw }: StoredHeader, ...fields: (keyof RawHeader)[]): Guard[] => [
  hasType(key, 'hash'),
  ...fields.map((field) => hasField(key, field, raw[field] ?? null)),
];

/** The title for people, and the id for looking it up. */
export const called = ({ id, title }: StoredHeader) => (title ? `"${title.slice(0, 60)}" (${id})` : id);

export const describeStatus = ({ kind, status }: StoredHeader) =>
  `${status === 'trash' ? 'trashed' : status} ${kind}`;

/** A repair of an article, of which mirrors hear. */
export const articleRepair = (
  { redis, keys }: Database,
  id: string,
  plan: string,
  writes: Step[],
): Repair => ({
  plan,
  writes,
  afterwards: () => announce(redis, { keys: [keys.articleChanges()], args: [id] }).catch(unlessRefused),
});

/** The newest that can be read. For an article that readers see, it must be one that they have seen. */
export async function latestRevision(
  database: Database,
  id: string,
  wasPublic = false,
): Promise<Revision | undefined> {
  const revisions = (await readRevisions(database, id).catch(unlessWrongType)) ?? [];
  return revisions.find(
    (one): one is Revision => 'body' in one && (!wasPublic || one.status === 'published'),
  );
}

/** A header's field as other keys still have it. */
async function survivingValue(database: Database, header: StoredHeader, field: keyof RawHeader) {
  const { redis, keys } = database;
  const { id, kind, slug, status } = header;
  if (field === 'date') return redis.zscore(indexKey(keys, header, 'date'), id);
  if (field === 'title') return (await latestRevision(database, id, status === 'published'))?.title;
  const url = articlePath(kind, slug);
  return field === 'url' && (await redis.hget(keys.articlePaths(), url)) === id ? url : undefined;
}

export function damagedFields(database: Database, header: StoredHeader): Promise<Fault>[] {
  const { id, key, raw } = header;
  return headerFaults(raw).map(async (fault) => {
    const { field } = fault;
    const value = await survivingValue(database, header, field).catch(unlessWrongType);
    const evidence = unchanged(header, field);
    if (!value) return unreadableRecord(fault, { key, evidence, message: 'Edit the article to mend it.' });
    const kept = raw[field] ? [`damaged_${field}`, raw[field]] : [];
    const plan = `Set its ${field} to ${value.slice(0, 80)}, which other keys still have.`;
    const repair = articleRepair(database, id, plan, [['HSET', key, field, value, ...kept]]);
    return unreadableRecord(fault, { key, evidence, repair, message: `It is that of ${called(header)}.` });
  });
}
