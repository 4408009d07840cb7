// The faults between an article's header, its comments and the indexes.
import { INDEX_NAMES, listedDate, type IndexName } from '../../../common/article';
import { counted } from '../../../common/counted';
import { readComments } from '../../articles/comments';
import { unlessWrongType } from '../../articles/read-articles';
import { indexKey, SHELVES, type Shelf } from '../../articles/shelves';
import type { Database } from '../../redis/database';
import type { Keys } from '../../redis/keys';
import { parseScore } from '../../redis/scores';
import type { Guard, GuardedWrite, Step } from '../guarded-write';
import type { Fault } from './fault';
import { called, standingOf, unchanged, type StoredHeader } from './stored-headers';

/** Index key → the article's score there. */
type Places = Map<string, string>;

export const DRAFTS: Shelf = { kind: 'post', status: 'draft' };
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const scoreIs = (key: string, id: string, score?: string): Guard => [['ZSCORE', key, id], score ?? null];

/** Puts an article that is in no index on a shelf. */
export function shelve(
  keys: Keys,
  id: string,
  shelf: Shelf,
  scores: Partial<Record<IndexName, number | string>>,
): GuardedWrite {
  return {
    guards: INDEX_NAMES.map((index) => scoreIs(indexKey(keys, shelf, index), id)),
    writes: INDEX_NAMES.map((index) => ['ZADD', indexKey(keys, shelf, index), scores[index] ?? 0, id]),
  };
}

/** `undefined` where the comments cannot be read, so that no count is judged by them. */
export async function countApproved(database: Database, id: string) {
  try {
    const comments = await readComments(database, id);
    const evidence: Guard = [['HLEN', database.keys.articleComments(id)], comments.length];
    return { count: comments.filter(({ approved }) => approved).length, evidence };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) unlessWrongType(error);
    return undefined;
  }
}

/** A header that has no status and is in no index may be another program's draft, so it is not published. */
function unlisted(keys: Keys, header: StoredHeader, comments: number): Fault {
  const { guards, writes } = shelve(
    keys,
    header.id,
    { ...DRAFTS, kind: header.kind },
    { date: header.date, comments },
  );
  return {
    kind: 'index-mismatch',
    key: header.key,
    message: `${called(header)} is in no index.`,
    evidence: [
      ...unchanged(header, 'status', 'kind'),
      scoreIs(indexKey(keys, header, 'date'), header.id),
      ...guards,
    ],
    repair: {
      plan: 'File it as a draft, for an editor to publish.',
      writes: [['HSET', header.key, 'status', 'draft'], ...writes],
      article: header.id,
    },
  };
}

function misplaced(
  keys: Keys,
  header: StoredHeader,
  index: IndexName,
  places: Places,
  comments: number,
): Fault[] {
  const { id } = header;
  const home = indexKey(keys, header, index);
  const strays = SHELVES.map((shelf) => indexKey(keys, shelf, index)).filter(
    (key) => key !== home && places.has(key),
  );
  if (places.has(home) && strays.length === 0) return [];

  const carried = places.get(home) ?? places.get(strays[0] ?? '');
  const score = carried ?? { date: listedDate(header), comments, likes: 0, views: 0 }[index];
  const looked = places.has(home) ? strays : [home, ...strays];
  return [
    {
      kind: 'index-mismatch',
      key: strays[0] ?? home,
      message: `It ${strays.length > 0 ? 'lists' : 'lacks'} ${called(header)}, a ${standingOf(header)}.`,
      evidence: [
        ...unchanged(header, 'status', 'kind', 'date'),
        ...looked.map((key) => scoreIs(key, id, places.get(key))),
      ],
      repair: {
        plan: strays.length > 0 ? `Keep it only in ${home}.` : `Add it with the score ${score}.`,
        writes: [['ZADD', home, 'NX', score, id], ...strays.map((key): Step => ['ZREM', key, id])],
        article: id,
      },
    },
  ];
}

function rescored(header: StoredHeader, key: string, from: string, to: number, ...evidence: Guard[]) {
  const { id } = header;
  const writes: Step[] = [['ZADD', key, to, id]];
  return {
    key,
    evidence: [...evidence, scoreIs(key, id, from)],
    repair: { plan: `Set the score to ${to}.`, writes, article: id },
  };
}

function wrongDate(keys: Keys, header: StoredHeader, places: Places): Fault[] {
  const key = indexKey(keys, header, 'date');
  const score = places.get(key);
  if (score === undefined || header.date === 0 || Math.trunc(parseScore(score)) === header.date) return [];
  const message = `It dates ${called(header)} at ${score}, but the header says ${header.date}.`;
  return [
    {
      kind: 'index-mismatch',
      message,
      ...rescored(header, key, score, header.date, ...unchanged(header, 'date')),
    },
  ];
}

function wrongCount(
  keys: Keys,
  header: StoredHeader,
  places: Places,
  approved: { count: number; evidence: Guard },
): Fault[] {
  const key = indexKey(keys, header, 'comments');
  const score = places.get(key);
  if (score === undefined) return [];
  // An article that began in another program may have comments that only that program keeps.
  const beganHere =
    header.raw.imported !== undefined || (header.raw.updated !== undefined && UUID.test(header.id));
  const excess = parseScore(score) - approved.count;
  if (excess === 0 || (excess > 0 && !beganHere)) return [];
  const message = `It counts ${score} for ${called(header)}, which has ${counted(approved.count, 'approved comment')}.`;
  return [
    { kind: 'comment-count', message, ...rescored(header, key, score, approved.count, approved.evidence) },
  ];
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
    if (places.size === 0 && header.raw.status === undefined) return [unlisted(keys, header, comments)];
    return [
      ...INDEX_NAMES.flatMap((index) => misplaced(keys, header, index, places, comments)),
      ...wrongDate(keys, header, places),
      ...(approved ? wrongCount(keys, header, places, approved) : []),
    ];
  });
}
