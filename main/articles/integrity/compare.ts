// Compares an article's keys with each other. What is left of a lost header or body is matched before anything is removed.
import { batches } from '../../../common/batches';
import { counted } from '../../../common/counted';
import { INDEX_NAMES } from '../../../common/article';
import { canonicalPath } from '../../../common/slug';
import { foldTag } from '../../../common/tags';
import { leftAlone, type Fault, type FoundKey } from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { scanKeys } from '../../redis/scan';
import type { Task } from '../../task';
import { addressFaults } from './addresses';
import { borrowedContent, findBody, mayBeMistyped, missingContent, orphanContent } from './bodies';
import { firstLayoutFaults, type Claims } from './first-layout';
import { damagedFields, isJudged, readStoredHeaders, type StoredHeader } from './headers';
import { indexFaults } from './indexes';
import { danglingId, isTagSet, missingTags, surveySet, type Survey } from './members';

/** What the walk over all keys has met. */
export interface Inventory {
  ids: Set<string>;
  bodies: Set<string>;
  /** The indexes, the tag sets and the table of addresses, by key. */
  sets: Map<string, FoundKey>;
  /** Whether one of those is shown to be Rubric's by more than its members. */
  isOwn: (found: FoundKey) => Promise<boolean>;
}

interface Comparison extends Survey {
  claims: Claims;
  /** The headers that point at no body, with the type of what is there instead. */
  bodiless: { header: StoredHeader; type: string }[];
  /** Those of Rubric's headers that point at a body with another name than their id. */
  pointingElsewhere: StoredHeader[];
}

const AT_ONCE = 500;

async function checkHeaders(
  database: Database,
  headers: StoredHeader[],
  comparison: Comparison,
): Promise<Fault[]> {
  const { shelves, claims, unconfirmedTags } = comparison;
  for (const { id, kind, status, contentKey, url } of headers) {
    shelves.set(id, { kind, status });
    claims.bodies.add(contentKey);
    claims.urls.add(canonicalPath(url));
  }
  const judged = headers.filter(isJudged);
  const [types, damaged, misplaced, unaddressed] = await Promise.all([
    Promise.all(judged.map(({ contentKey }) => database.redis.type(contentKey))),
    Promise.all(headers.flatMap((header) => damagedFields(database, header))),
    indexFaults(database, judged),
    addressFaults(database, judged),
  ]);
  for (const [at, header] of judged.entries()) {
    const type = types[at] ?? 'none';
    // A key among the bodies that has another type is a finding of its own.
    const isBody =
      type === 'string' || (type !== 'none' && database.keys.articleContent.parse(header.contentKey));
    if (!isBody) comparison.bodiless.push({ header, type });
    else if (header.raw.format !== undefined && mayBeMistyped(database, header))
      comparison.pointingElsewhere.push(header);
  }
  // In another program's header, `tags` need not mean what it means to Rubric.
  for (const { id, tags } of judged.filter(({ raw }) => raw.format !== undefined)) {
    for (const tag of tags.map(foldTag))
      unconfirmedTags.set(tag, (unconfirmedTags.get(tag) ?? new Set<string>()).add(id));
  }
  return [...damaged, ...misplaced, ...unaddressed];
}

async function unclaimedBodies(
  database: Database,
  { ids, bodies }: Inventory,
  claims: Claims,
): Promise<Set<string>> {
  const { articleHeader, articleContent } = database.keys;
  const unclaimed = () => new Set([...bodies].filter((name) => !claims.bodies.has(articleContent(name))));
  if (unclaimed().size === 0) return new Set();
  // The walk may have met a new article's body after it had passed the place of its header.
  for await (const headerKeys of scanKeys(database, articleHeader.glob, 'hash')) {
    const newIds = headerKeys.flatMap((key) => articleHeader.parse(key) ?? []).filter((id) => !ids.has(id));
    for (const { contentKey } of await readStoredHeaders(database, newIds)) claims.bodies.add(contentKey);
  }
  return unclaimed();
}

/** The listed id that a body belongs to: its name, the end of its name as in `body-7`, or the only one that is lost. */
function lostIdOf(name: string, unclaimed: Set<string>, lost: Set<string>): string | undefined {
  const only = unclaimed.size === 1 && lost.size === 1 ? [...lost] : [];
  return [name, /[^-_:]*$/.exec(name)?.[0] ?? '', ...only].find((id) => lost.has(id));
}

/** Returns the ids whose listings must stay until a person has said which body is theirs. */
async function* bodyFaults(
  database: Database,
  inventory: Inventory,
  { claims, bodiless, pointingElsewhere, headless, shelves }: Comparison,
) {
  const unclaimed = await unclaimedBodies(database, inventory, claims);
  // An id that is only in a tag set, or in one index, is more likely a slip than an article.
  const lost = new Set(
    [...headless].flatMap(([id, listings]) =>
      unclaimed.has(id) || listings.length >= INDEX_NAMES.length - 1 ? id : [],
    ),
  );
  for (const header of pointingElsewhere) {
    const [owner = ''] = database.keys.articleContent.parse(header.contentKey) ?? [];
    if (shelves.has(owner) && unclaimed.delete(header.id)) yield [borrowedContent(database, header)];
  }
  let hasUnmatchedPointer = false;
  for (const { header, type } of bodiless) {
    yield [await missingContent(database, header, type, unclaimed)];
    const found = findBody(header, unclaimed);
    if (found !== undefined) unclaimed.delete(found);
    else hasUnmatchedPointer ||= unclaimed.size > 0 && mayBeMistyped(database, header);
  }

  const orphans = [...unclaimed].map((name) => {
    const lostId = lostIdOf(name, unclaimed, lost);
    if (lostId !== undefined) lost.delete(lostId);
    return { name, lostId };
  });
  // Made into new drafts, these would be parted from the headers, or the counts and tags, that may be theirs.
  const isUnclear =
    orphans.some(({ lostId }) => lostId === undefined) && (hasUnmatchedPointer || lost.size > 0);

  async function faultOf({ name, lostId }: (typeof orphans)[number]): Promise<Fault> {
    const id = lostId ?? (shelves.has(name) ? `recovered-${name}` : name);
    const fault = await orphanContent(database, name, id, headless.get(id) ?? []);
    headless.delete(id);
    if (lostId !== undefined) return fault;
    const advice =
      'If it is that of an article whose body or header is missing, make that id the last part of its key.';
    if (isUnclear) return { ...fault, message: `${fault.message} ${advice}`, repair: undefined };
    return shelves.size === 0 ? leftAlone(fault) : fault;
  }
  for (const some of batches(orphans, AT_ONCE)) yield await Promise.all(some.map(faultOf));
  return isUnclear ? lost : new Set<string>();
}

export async function* compareArticles(
  database: Database,
  inventory: Inventory,
  task: Task,
): AsyncGenerator<Fault[]> {
  const comparison: Comparison = {
    shelves: new Map(),
    unconfirmedTags: new Map(),
    headless: new Map(),
    listingArticles: new Set(),
    claims: { bodies: new Set(), urls: new Set() },
    bodiless: [],
    pointingElsewhere: [],
  };
  for (const ids of batches([...inventory.ids], AT_ONCE)) {
    yield await checkHeaders(database, await readStoredHeaders(database, ids), comparison);
    const { size } = comparison.shelves;
    task.report({
      message: `${counted(size, 'article')} checked`,
      fraction: 0.5 + (0.4 * size) / inventory.ids.size,
    });
  }

  const tagSets = new Map<string, FoundKey[]>();
  for (const set of inventory.sets.values()) {
    task.report({ message: `Checking ${set.key}`, fraction: 0.9 });
    yield* surveySet(database, set, comparison);
    const tag = foldTag(set.parts[0] ?? '');
    if (isTagSet(set)) tagSets.set(tag, [...(tagSets.get(tag) ?? []), set]);
  }
  for (const [tag, ids] of comparison.unconfirmedTags)
    yield* missingTags(database, tag, [...ids], tagSets.get(tag) ?? []);

  yield* firstLayoutFaults(database, comparison.claims);
  const waiting = yield* bodyFaults(database, inventory, comparison);
  for (const some of batches([...comparison.headless], AT_ONCE)) {
    const faults = some.flatMap(([id, listings]) =>
      listings.map(async (listing) => {
        const { set } = listing;
        const isOwn =
          (isTagSet(set) && comparison.listingArticles.has(set.key)) || (await inventory.isOwn(set));
        const fault = danglingId(database, id, listing, isOwn);
        return waiting.has(id) ? { ...fault, repair: undefined } : fault;
      }),
    );
    yield await Promise.all(faults);
  }
}
