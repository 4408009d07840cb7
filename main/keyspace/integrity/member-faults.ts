// The faults among the ids that indexes, tag sets and the table of addresses list.
import { tagKey, type Shelf } from '../../articles/shelves';
import type { Database } from '../../redis/database';
import { pairs, scanHash } from '../../redis/scan';
import type { Guard, Step } from '../guarded-write';
import { isAbsent, type Fault } from './fault';
import type { OwnKey } from './key-faults';
import { called, readStoredHeaders, standingOf, unchanged } from './stored-headers';

function danglingId({ keys }: Database, key: string, id: string, listed: Guard, removal: Step): Fault {
  return {
    kind: 'dangling-id',
    key,
    message: `It lists ${id}, which has no header.`,
    evidence: [isAbsent(keys.articleHeader(id)), listed],
    repair: { plan: 'Remove the id from it.', writes: [removal], article: id },
  };
}

async function wronglyTagged(
  database: Database,
  { key, parts: [tag = ''] }: OwnKey,
  scores: Map<string, string>,
) {
  const headers = await readStoredHeaders(database, [...scores.keys()]);
  return headers.flatMap((header): Fault[] => {
    const { id } = header;
    const home = tagKey(database.keys, header, tag);
    if (home === key) return [];
    return [
      {
        kind: 'index-mismatch',
        key,
        message: `It lists ${called(header)}, a ${standingOf(header)}.`,
        evidence: [...unchanged(header, 'status', 'kind'), [['ZSCORE', key, id], scores.get(id) ?? null]],
        repair: {
          plan: `Move it to ${home}.`,
          writes: [
            ['ZADD', home, 0, id],
            ['ZREM', key, id],
          ],
          article: id,
        },
      },
    ];
  });
}

/** `shelves` has the shelf of each article that had a header a moment ago. */
export async function* memberFaults(
  database: Database,
  set: OwnKey,
  shelves: Map<string, Shelf>,
): AsyncGenerator<Fault[]> {
  const {
    key,
    shape,
    parts: [tag = ''],
  } = set;
  const isTagSet = shape.name === 'articleTag' || shape.name === 'articleShelvedTag';
  let cursor = '0';
  do {
    const [next, flat] = await database.redis.zscan(key, cursor, 'COUNT', 1000);
    const faults: Fault[] = [];
    const suspects = new Map<string, string>();
    for (const [id, score] of pairs(flat)) {
      const shelf = shelves.get(id);
      if (!shelf) faults.push(danglingId(database, key, id, [['ZSCORE', key, id], score], ['ZREM', key, id]));
      else if (isTagSet && tagKey(database.keys, shelf, tag) !== key) suspects.set(id, score);
    }
    yield [...faults, ...(await wronglyTagged(database, set, suspects))];
    cursor = next;
  } while (cursor !== '0');
}

export async function* pathFaults(database: Database, shelves: Map<string, Shelf>): AsyncGenerator<Fault[]> {
  const key = database.keys.articlePaths();
  for await (const paths of scanHash(database, key)) {
    yield paths
      .filter(([, id]) => !shelves.has(id))
      .map(([path, id]) => ({
        ...danglingId(database, key, id, [['HGET', key, path], id], ['HDEL', key, path]),
        message: `It leads ${path} to ${id}, which has no header.`,
      }));
  }
}
