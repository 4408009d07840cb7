// The faults between headers and bodies. No repair here deletes or overwrites any text.
import { nowInSeconds } from '../../../common/days';
import { unlessWrongType } from '../../articles/read-articles';
import type { Revision } from '../../articles/revisions';
import type { Database } from '../../redis/database';
import { hasType, isAbsent, type Fault } from './fault';
import { countApproved, DRAFTS, shelve } from './index-faults';
import { called, unchanged, type StoredHeader } from './stored-headers';

async function latestRevision({ redis, keys }: Database, id: string): Promise<Partial<Revision>> {
  const json = await redis.lindex(keys.articleRevisions(id), 0).catch(unlessWrongType);
  try {
    return { ...(JSON.parse(json ?? '{}') as Revision) };
  } catch {
    return {};
  }
}

export async function missingContent(database: Database, header: StoredHeader): Promise<Fault | undefined> {
  const { id, key, contentKey } = header;
  if (await database.redis.exists(contentKey)) return undefined;
  const { body = '' } = await latestRevision(database, id);
  const plan = body
    ? 'Bring back the body of its latest revision.'
    : 'Give it an empty body. Only a backup has the text.';
  // A pointer may name any key. Only one among the bodies is Rubric's to write.
  const isBody = database.keys.articleContent.parse(contentKey) !== undefined;
  return {
    kind: 'missing-content',
    key,
    message: `The body of ${called(header)} should be in ${contentKey}, which does not exist.`,
    evidence: [...unchanged(header, 'content'), isAbsent(contentKey)],
    repair: isBody ? { plan, writes: [['SET', contentKey, body]], article: id } : undefined,
  };
}

/** A body that no header points at becomes a draft. Under its old id, it gets its comments and history back. */
export async function orphanContent(database: Database, name: string, ids: Set<string>): Promise<Fault> {
  const { keys } = database;
  const key = keys.articleContent(name);
  const id = ids.has(name) ? `recovered-${name}` : name;
  const [{ title = name }, approved] = await Promise.all([
    latestRevision(database, id),
    countApproved(database, id),
  ]);
  const now = nowInSeconds();
  const header = { title: `Recovered: ${title}`, date: now, url: '', content: key, ...DRAFTS };
  const { guards, writes } = shelve(keys, id, DRAFTS, { date: now, comments: approved?.count });
  return {
    kind: 'orphan-content',
    key,
    message: 'No header points at this body.',
    evidence: [hasType(key, 'string'), isAbsent(keys.articleHeader(id)), ...guards],
    repair: {
      plan: `Make it a draft, "${header.title.slice(0, 80)}".`,
      writes: [['HSET', keys.articleHeader(id), ...Object.entries(header).flat()], ...writes],
      article: id,
    },
  };
}
