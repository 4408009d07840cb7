// The faults among the ids that indexes, tag sets and the table of addresses list.
import { batches } from '../../../common/batches';
import { foldTag } from '../../../common/tags';
import type { Step } from '../../keyspace/guarded-write';
import {
  hasField,
  hasScore,
  isAbsent,
  leftAlone,
  type Fault,
  type FoundKey,
} from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { scanHash, scanSorted } from '../../redis/scan';
import { tagKey, type Shelf } from '../shelves';
import {
  articleRepair,
  called,
  describeStatus,
  isJudged,
  readStoredHeaders,
  unchanged,
  type StoredHeader,
} from './headers';

/** Where an id is listed although it has no header: with this score, or in the table of addresses under this path. */
export interface Listing {
  set: FoundKey;
  value: string;
}

/** What the headers say, and what going through the sets adds. */
export interface Survey {
  shelves: Map<string, Shelf>;
  /** Folded tag → the articles whose headers list it, less those that were met in one of its sets. */
  unconfirmedTags: Map<string, Set<string>>;
  headless: Map<string, Listing[]>;
  /** The sets that list at least one real article. */
  listingArticles: Set<string>;
}

export const isTagSet = ({ shape }: FoundKey) =>
  shape.name === 'articleTag' || shape.name === 'articleShelvedTag';

async function wronglyTagged(
  database: Database,
  { key, parts: [tag = ''] }: FoundKey,
  scores: Map<string, string>,
) {
  const headers = (await readStoredHeaders(database, [...scores.keys()])).filter(isJudged);
  return headers.flatMap((header): Fault | [] => {
    const { id } = header;
    const home = tagKey(database.keys, header, tag);
    if (home === key) return [];
    return {
      kind: 'index-mismatch',
      key,
      message: `It lists ${called(header)}, a ${describeStatus(header)}.`,
      evidence: [...unchanged(header, 'status', 'kind'), hasScore(key, id, scores.get(id))],
      repair: articleRepair(database, id, `Move it to ${home}.`, [
        ['ZADD', home, 0, id],
        ['ZREM', key, id],
      ]),
    };
  });
}

/** Goes through one set, notes what it lists, and gives the articles that belong in another tag set. */
export async function* surveySet(database: Database, set: FoundKey, survey: Survey): AsyncGenerator<Fault[]> {
  const [tag = ''] = set.parts;
  const isPaths = set.type === 'hash';
  const unconfirmed = isTagSet(set) ? survey.unconfirmedTags.get(foldTag(tag)) : undefined;
  for await (const entries of (isPaths ? scanHash : scanSorted)(database, set.key)) {
    const suspects = new Map<string, string>();
    for (const [first, second] of entries) {
      const id = isPaths ? second : first;
      const value = isPaths ? first : second;
      const shelf = survey.shelves.get(id);
      if (shelf) survey.listingArticles.add(set.key);
      else survey.headless.set(id, [...(survey.headless.get(id) ?? []), { set, value }]);
      unconfirmed?.delete(id);
      if (shelf && isTagSet(set) && tagKey(database.keys, shelf, tag) !== set.key) suspects.set(id, value);
    }
    yield await wronglyTagged(database, set, suspects);
  }
}

export function danglingId(database: Database, id: string, { set, value }: Listing, isOwn: boolean): Fault {
  const { key } = set;
  const isPath = set.type === 'hash';
  const listed = isPath ? hasField(key, value, id) : hasScore(key, id, value);
  const removal: Step = isPath ? ['HDEL', key, value] : ['ZREM', key, id];
  const fault: Fault = {
    kind: 'dangling-id',
    key,
    message: `It ${isPath ? `leads ${value} to` : 'lists'} ${id}, which has no header.`,
    evidence: [isAbsent(database.keys.articleHeader(id)), listed],
    repair: articleRepair(database, id, 'Remove the id from it.', [removal]),
  };
  return isOwn ? fault : leftAlone(fault);
}

/**
 * Articles whose headers list a tag that no set gives them. Other programs may take a post out of a tag's public set,
 * so that set decides while it exists. One that is gone although several posts list it was lost, and is filled again.
 * With a single post there is no telling which has happened.
 */
export async function* missingTags(database: Database, tag: string, ids: string[], sets: FoundKey[]) {
  const publicSets = sets.filter(({ shape }) => shape.name === 'articleTag').map(({ key }) => key);

  function faultOf(header: StoredHeader): Fault {
    const { id, key, tags } = header;
    const home = tagKey(database.keys, header, tag);
    const isPublic = home === database.keys.articleTag(tag);
    const asRead = unchanged(header, 'tags', 'status', 'kind');
    const absences = (isPublic ? [home, ...publicSets] : [home]).map((set) => hasScore(set, id));
    const fault: Fault = {
      kind: 'tag-mismatch',
      key: home,
      message: `It lacks ${called(header)}, whose header lists that tag.`,
      evidence: [...asRead, ...absences, ...asRead],
    };
    if (isPublic && publicSets.length > 0) {
      const others = JSON.stringify(tags.filter((name) => foldTag(name) !== tag));
      const plan = 'Take the tag off the header too, since another program may have removed it.';
      return { ...fault, repair: articleRepair(database, id, plan, [['HSET', key, 'tags', others]]) };
    }
    if (isPublic && ids.length === 1)
      return { ...fault, message: `${fault.message} Update the post, with the tag or without it.` };
    return {
      ...fault,
      repair: articleRepair(database, id, 'Put it back in the set.', [['ZADD', home, 0, id]]),
    };
  }

  for (const some of batches(ids, 500)) {
    const headers = await readStoredHeaders(database, some);
    yield headers.filter(({ tags }) => tags.map(foldTag).includes(tag)).map(faultOf);
  }
}
