// The faults between headers and bodies. No repair here deletes or overwrites any text.
import { closest } from 'fastest-levenshtein';
import { INDEX_NAMES, isLive, type IndexName } from '../../../common/article';
import { nowInSeconds } from '../../../common/days';
import { articlePath } from '../../../common/slug';
import { distinctTags, foldTag } from '../../../common/tags';
import type { Step } from '../../keyspace/guarded-write';
import { hasType, isAbsent, type Fault } from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { HEADER_FORMAT, unlessWrongType } from '../header';
import { indexKey, indexKeys, SHELVES, tagKey } from '../shelves';
import { articleRepair, called, latestRevision, looksForeign, unchanged, type StoredHeader } from './headers';
import { countApproved, DRAFTS } from './indexes';
import { isTagSet, type Listing } from './members';

/** Past this many bodies with no header, the rest are not compared with a pointer. */
const MOST_COMPARED = 1000;

/** The name of a header's body among those that no header points at: its id, or the end of a mistyped pointer. */
export const findBody = ({ id, contentKey }: StoredHeader, unclaimed: Set<string>) =>
  [contentKey.slice(contentKey.lastIndexOf(':') + 1), id].find((name) => unclaimed.has(name));

/** Rubric names a body by its article's id. Any other pointer that leads nowhere may be a slip. */
export const mayBeMistyped = ({ keys }: Database, { id, contentKey }: StoredHeader) =>
  contentKey !== keys.articleContent(id);

/** `type` is what the pointer leads to instead of a body. */
export async function missingContent(
  database: Database,
  header: StoredHeader,
  type: string,
  unclaimed: Set<string>,
): Promise<Fault> {
  const { keys } = database;
  const { id, key, contentKey } = header;
  const found = findBody(header, unclaimed);
  const fault: Fault = {
    kind: 'missing-content',
    key,
    message: `The body of ${called(header)} should be in ${contentKey}, which ${type === 'none' ? 'does not exist' : `is a ${type}`}.`,
    evidence: [...unchanged(header, 'content'), hasType(contentKey, type)],
  };
  const repaired = (plan: string, write: Step) => ({
    ...fault,
    repair: articleRepair(database, id, plan, [write]),
  });
  const undecided = (advice: string) => ({ ...fault, message: `${fault.message} ${advice}` });

  if (looksForeign(header) && header.raw.content === undefined) return fault;
  if (found !== undefined) {
    const body = keys.articleContent(found);
    fault.evidence.push(hasType(body, 'string'));
    return repaired(`Point it at ${body}, which no header points at.`, ['HSET', key, 'content', body]);
  }
  // A name that is only alike may be that of a deleted article, whose text a repair must not publish.
  if (mayBeMistyped(database, header) && unclaimed.size > 0) {
    const nearest = closest(
      contentKey,
      [...unclaimed].slice(0, MOST_COMPARED).map((name) => keys.articleContent(name)),
    );
    return undecided(
      `If it is ${nearest}, or another body with no header, put that key in the field "content".`,
    );
  }
  // A pointer may name any key. Only one among the bodies is Rubric's to write.
  if (!keys.articleContent.parse(contentKey)) return fault;
  const revision = await latestRevision(database, id, isLive(header));
  if (revision?.body)
    return repaired('Bring back the body of its latest revision.', ['SET', contentKey, revision.body]);
  if (mayBeMistyped(database, header))
    return undecided('Correct the field "content", or write the body anew.');
  return repaired('Give it an empty body. Only a backup has the text.', ['SET', contentKey, '']);
}

/** A slip can also lead to another article's body, while no header points at this article's own. */
export function borrowedContent(database: Database, header: StoredHeader): Fault {
  const { id, key, contentKey } = header;
  const own = database.keys.articleContent(id);
  const plan = `Point it at ${own}, which no header points at.`;
  return {
    kind: 'missing-content',
    key,
    message: `${called(header)} points at ${contentKey}, which is the body of another article.`,
    evidence: [...unchanged(header, 'content'), hasType(own, 'string')],
    repair: articleRepair(database, id, plan, [['HSET', key, 'content', own]]),
  };
}

/** What the indexes, tag sets and addresses still say about an article that has lost its header. */
async function readRemains({ redis, keys }: Database, listings: Listing[]) {
  const scoreIn = (key: string) => listings.find(({ set }) => set.key === key)?.value;
  const shelf =
    SHELVES.find((one) => INDEX_NAMES.some((index) => scoreIn(indexKey(keys, one, index)))) ?? DRAFTS;
  const paths = listings.filter(({ set }) => set.type === 'hash').map(({ value }) => value);
  const slugOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  // Redis keeps a small hash in order, so there the last is the newest. Each of them goes on working.
  const url = paths.findLast((path) => path === articlePath(shelf.kind, slugOf(path))) ?? paths.at(-1) ?? '';
  const spellings = listings.flatMap(({ set }) => (isTagSet(set) ? set.parts : []));
  const names = spellings.map((tag) =>
    redis.hget(keys.articleTagNames(), foldTag(tag)).catch(unlessWrongType),
  );
  return {
    shelf,
    url,
    slug: slugOf(url),
    paths,
    tags: distinctTags((await Promise.all(names)).map((name, at) => name ?? spellings[at] ?? '')),
    score: (index: IndexName) => scoreIn(indexKey(keys, shelf, index)),
  };
}

/**
 * A body that no header points at gets one, with all that has survived under its id. It is not published, since the
 * header may have been deleted to take it down.
 */
export async function orphanContent(
  database: Database,
  name: string,
  id: string,
  listings: Listing[],
): Promise<Fault> {
  const { keys } = database;
  const key = keys.articleContent(name);
  const [revision, approved, remains] = await Promise.all([
    latestRevision(database, id),
    countApproved(database, id),
    readRemains(database, listings),
  ]);
  const home = {
    kind: remains.shelf.kind,
    status: remains.shelf.status === 'trash' ? 'trash' : 'draft',
  } as const;
  const defaults = { date: nowInSeconds(), comments: approved?.count ?? 0, likes: 0, views: 0 };
  const score = (index: IndexName) => remains.score(index) ?? defaults[index];
  const header = {
    ...home,
    title: `Recovered: ${revision?.title ?? (remains.slug || name)}`,
    author: revision?.author ?? '',
    excerpt: revision?.excerpt ?? '',
    date: score('date'),
    url: remains.url,
    slug: remains.slug,
    aliases: JSON.stringify(remains.paths),
    tags: JSON.stringify(remains.tags),
    content: key,
    format: HEADER_FORMAT,
  };
  const writes: Step[] = [
    ['HSET', keys.articleHeader(id), ...Object.entries(header).flat()],
    ...listings.filter(({ set }) => isTagSet(set)).map(({ set }): Step => ['ZREM', set.key, id]),
    ...indexKeys(keys, remains.shelf).map((index): Step => ['ZREM', index, id]),
    ...INDEX_NAMES.map((index): Step => ['ZADD', indexKey(keys, home, index), score(index), id]),
    ...remains.tags.map((tag): Step => ['ZADD', tagKey(keys, home, tag), 0, id]),
  ];
  const kept = listings.length > 0 ? ', with the date, counts, tags and address that are left' : '';
  return {
    kind: 'orphan-content',
    key,
    message: 'No header points at this body.',
    evidence: [hasType(key, 'string'), isAbsent(keys.articleHeader(id))],
    repair: articleRepair(database, id, `Give it an unpublished header${kept}.`, writes),
  };
}
