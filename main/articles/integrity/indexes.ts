// The faults between an article's header, its comments and the indexes.
import { INDEX_NAMES, listedDate, type IndexName } from '../../../common/article';
import { counted } from '../../../common/counted';
import { readCommentIds, readStoredComments } from '../comments';
import { unlessWrongType } from '../header';
import { indexKey, SHELVES, type Shelf } from '../shelves';
import type { Database } from '../../redis/database';
import type { Keys } from '../../redis/keys';
import { parseScore } from '../../redis/scores';
import type { Guard, GuardedWrite, Step } from '../../keyspace/guarded-write';
import { hasScore, isUuid, leftAlone, type Fault } from '../../keyspace/integrity/fault';
import { articleRepair, called, describeStatus, looksForeign, unchanged, type StoredHeader } from './headers';

/** Index key → the article's score there. */
type Places = Map<string, string>;

export const DRAFTS: Shelf = { kind: 'post', status: 'draft' };

/** Puts an article that is in no index on a shelf. */
export function shelve(
  keys: Keys,
  id: string,
  shelf: Shelf,
  scores: Partial<Record<IndexName, number | string>>,
): GuardedWrite {
  return {
    guards: INDEX_NAMES.map((index) => hasScore(indexKey(keys, shelf, index), id)),
    writes: INDEX_NAMES.map((index) => ['ZADD', indexKey(keys, shelf, index), scores[index] ?? 0, id]),
  };
}

/** `undefined` where the comments cannot be read, so that no count is judged by them. */
export async function countApproved(database: Database, id: string) {
  const ids = await readCommentIds(database, id).catch(unlessWrongType);
  const comments = ids && (await readStoredComments(database, id, ids));
  if (!comments || comments.some(({ unreadable }) => unreadable)) return undefined;
  const evidence: Guard = [['HLEN', database.keys.articleComments(id)], comments.length];
  return { count: comments.filter(({ approved }) => approved).length, evidence };
}

/** A header that has no status and is in no index may be another program's draft, so it is not published. */
function unlisted(database: Database, header: StoredHeader, comments: number): Fault {
  const { keys } = database;
  const { id, key, kind, date } = header;
  const { guards, writes } = shelve(keys, id, { kind, status: 'draft' }, { date, comments });
  const plan = 'File it as a draft, for an editor to publish.';
  const fault: Fault = {
    kind: 'index-mismatch',
    key,
    message: `${called(header)} is in no index.`,
    evidence: [
      ...unchanged(header, 'status', 'kind'),
      hasScore(indexKey(keys, header, 'date'), id),
      ...guards,
    ],
    repair: articleRepair(database, id, plan, [['HSET', key, 'status', 'draft'], ...writes]),
  };
  return looksForeign(header) ? leftAlone(fault) : fault;
}

function misplaced(
  database: Database,
  header: StoredHeader,
  index: IndexName,
  places: Places,
  comments: number,
): Fault | [] {
  const { keys } = database;
  const { id } = header;
  const home = indexKey(keys, header, index);
  const strays = SHELVES.map((shelf) => indexKey(keys, shelf, index)).filter(
    (key) => key !== home && places.has(key),
  );
  if (places.has(home) && strays.length === 0) return [];

  const carried = places.get(home) ?? places.get(strays[0] ?? '');
  const score = carried ?? { date: listedDate(header), comments, likes: 0, views: 0 }[index];
  const looked = places.has(home) ? strays : [home, ...strays];
  const plan = strays.length > 0 ? `Keep it only in ${home}.` : `Add it with the score ${score}.`;
  const writes: Step[] = [['ZADD', home, 'NX', score, id], ...strays.map((key): Step => ['ZREM', key, id])];
  return {
    kind: 'index-mismatch',
    key: strays[0] ?? home,
    message: `It ${strays.length > 0 ? 'lists' : 'lacks'} ${called(header)}, a ${describeStatus(header)}.`,
    evidence: [
      ...unchanged(header, 'status', 'kind', 'date'),
      ...looked.map((key) => hasScore(key, id, places.get(key))),
    ],
    repair: articleRepair(database, id, plan, writes),
  };
}

const rescore = (database: Database, id: string, key: string, score: number) =>
  articleRepair(database, id, `Set the score to ${score}.`, [['ZADD', key, score, id]]);

function wrongDate(database: Database, header: StoredHeader, places: Places): Fault | [] {
  const { id, date } = header;
  const key = indexKey(database.keys, header, 'date');
  const score = places.get(key);
  if (score === undefined || date === 0 || Math.trunc(parseScore(score)) === date) return [];
  return {
    kind: 'index-mismatch',
    key,
    message: `It dates ${called(header)} at ${score}, but the header says ${date}.`,
    evidence: [...unchanged(header, 'date'), hasScore(key, id, score)],
    repair: rescore(database, id, key, date),
  };
}

function wrongCount(
  database: Database,
  header: StoredHeader,
  places: Places,
  approved?: { count: number; evidence: Guard },
): Fault | [] {
  const { id, raw } = header;
  const key = indexKey(database.keys, header, 'comments');
  const score = places.get(key);
  if (score === undefined || !approved) return [];
  // An article that began in another program may have comments that only that program keeps.
  const beganHere = raw.imported !== undefined || (raw.updated !== undefined && isUuid(id));
  const excess = parseScore(score) - approved.count;
  if (excess === 0 || (excess > 0 && !beganHere)) return [];
  return {
    kind: 'comment-count',
    key,
    message: `It counts ${score} for ${called(header)}, which has ${counted(approved.count, 'approved comment')}.`,
    evidence: [approved.evidence, hasScore(key, id, score)],
    repair: rescore(database, id, key, approved.count),
  };
}

export async function indexFaults(database: Database, headers: StoredHeader[]): Promise<Fault[]> {
  const { redis, keys } = database;
  if (headers.length === 0) return [];
  const indexes = SHELVES.flatMap((shelf) => INDEX_NAMES.map((index) => indexKey(keys, shelf, index)));
  const ids = headers.map(({ id }) => id);
  const scoresIn = async (key: string) =>
    (await redis.exists(key)) ? redis.zmscore(key, ids).catch(unlessWrongType) : [];
  // Scores are read before comments: a comment approved in between changes the score, and so voids the evidence.
  const columns = await Promise.all(indexes.map(scoresIn));
  const approvals = await Promise.all(ids.map((id) => countApproved(database, id)));

  return headers.flatMap((header, row) => {
    const places: Places = new Map();
    indexes.forEach((key, column) => {
      const score = columns[column]?.[row];
      if (score != null) places.set(key, score);
    });
    const approved = approvals[row];
    const comments = approved?.count ?? 0;
    if (places.size === 0 && (header.raw.status === undefined || looksForeign(header)))
      return unlisted(database, header, comments);
    return [
      ...INDEX_NAMES.map((index) => misplaced(database, header, index, places, comments)),
      wrongDate(database, header, places),
      wrongCount(database, header, places, approved),
    ].flat();
  });
}
