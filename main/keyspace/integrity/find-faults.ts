import { isUtf8 } from 'node:buffer';
import { batches } from '../../../common/batches';
import { counted } from '../../../common/counted';
import { canonicalPath } from '../../../common/slug';
import { unlessWrongType } from '../../articles/read-articles';
import type { Shelf } from '../../articles/shelves';
import type { Database } from '../../redis/database';
import type { Keys } from '../../redis/keys';
import { countKeys, scanKeys } from '../../redis/scan';
import type { Task } from '../../task';
import { layoutOf, storedType } from '../key-names';
import { walkMeasured, type Measured } from '../walk';
import { missingContent, orphanContent } from './content-faults';
import type { Fault } from './fault';
import { FIRST_LAYOUT_KEYS, firstLayoutFaults, type Claims } from './first-layout';
import { indexFaults } from './index-faults';
import { danglingCodes, faultOfKey, type OwnKey } from './key-faults';
import { memberFaults, pathFaults } from './member-faults';
import { readStoredHeaders } from './stored-headers';

/** What the walk over all keys leaves for the checks that compare keys with each other. */
interface Inventory {
  ids: Set<string>;
  bodies: Set<string>;
  /** Collections of article ids or short codes, by key. */
  collections: Map<string, OwnKey>;
  firstLayout: Set<string>;
}

const COLLECTIONS: (keyof Keys)[] = [
  'articleIndex',
  'articleShelf',
  'articleTag',
  'articleShelvedTag',
  'articlePaths',
  'userLinks',
];
const ARTICLES_AT_ONCE = 500;

const found = (faults: (Fault | undefined)[]) => faults.filter((fault) => fault !== undefined);

function ownKeyOf(database: Database, { key: bytes, type, expires }: Measured): OwnKey[] {
  const layout = layoutOf(database);
  if (!layout.identify(bytes)) return [];
  const buffer = Buffer.from(bytes, 'latin1');
  const key = buffer.toString();
  const identity = isUtf8(buffer) && layout.identify(key);
  return identity ? [{ ...identity, key, type, expires }] : [];
}

async function* takeInventory(database: Database, inventory: Inventory, task: Task): AsyncGenerator<Fault[]> {
  const total = await countKeys(database);
  let seen = 0;
  for await (const batch of walkMeasured(database, false)) {
    for (const { key, type } of batch)
      if (type === 'zset' && FIRST_LAYOUT_KEYS.includes(key)) inventory.firstLayout.add(key);
    const ownKeys = batch.flatMap((measured) => ownKeyOf(database, measured));
    for (const own of ownKeys) {
      const {
        shape,
        parts: [part = ''],
      } = own;
      if (own.type !== storedType(shape)) continue;
      if (shape.name === 'articleHeader') inventory.ids.add(part);
      if (shape.name === 'articleContent') inventory.bodies.add(part);
      if (COLLECTIONS.includes(shape.name)) inventory.collections.set(own.key, own);
    }
    yield found(await Promise.all(ownKeys.map((own) => faultOfKey(database, own).catch(unlessWrongType))));
    seen += batch.length;
    task.report({ message: `${counted(seen, 'key')} checked`, fraction: Math.min(seen / total, 1) / 2 });
  }
}

async function* orphanFaults(
  database: Database,
  { ids, bodies }: Inventory,
  claims: Claims,
): AsyncGenerator<Fault[]> {
  const { articleHeader, articleContent } = database.keys;
  const unclaimed = () => [...bodies].filter((name) => !claims.bodies.has(articleContent(name)));
  if (unclaimed().length === 0) return;
  // The walk may have met a new article's body after it had passed the place of its header.
  for await (const headerKeys of scanKeys(database, articleHeader.glob, 'hash')) {
    const newIds = headerKeys.flatMap((key) => articleHeader.parse(key) ?? []).filter((id) => !ids.has(id));
    for (const { contentKey } of await readStoredHeaders(database, newIds)) claims.bodies.add(contentKey);
  }
  for (const names of batches(unclaimed(), ARTICLES_AT_ONCE)) {
    yield await Promise.all(names.map((name) => orphanContent(database, name, ids)));
  }
}

/** Every suspected fault, a batch at a time, in an order in which their repairs do not undo each other. */
export async function* findFaults(database: Database, task: Task): AsyncGenerator<Fault[]> {
  const inventory: Inventory = {
    ids: new Set(),
    bodies: new Set(),
    collections: new Map(),
    firstLayout: new Set(),
  };
  yield* takeInventory(database, inventory, task);

  const shelves = new Map<string, Shelf>();
  const claims: Claims = { bodies: new Set(), urls: new Set() };
  for (const ids of batches([...inventory.ids], ARTICLES_AT_ONCE)) {
    const headers = await readStoredHeaders(database, ids);
    for (const { id, kind, status, contentKey, url } of headers) {
      shelves.set(id, { kind, status });
      claims.bodies.add(contentKey);
      if (inventory.firstLayout.size > 0) claims.urls.add(canonicalPath(url));
    }
    yield found(await Promise.all(headers.map((header) => missingContent(database, header))));
    yield await indexFaults(database, headers);
    task.report({
      message: `${counted(shelves.size, 'article')} checked`,
      fraction: 0.5 + (0.4 * shelves.size) / inventory.ids.size,
    });
  }

  for (const collection of inventory.collections.values()) {
    const { key, shape } = collection;
    task.report({ message: `Checking ${key}`, fraction: 0.9 });
    if (shape.name === 'userLinks') yield* danglingCodes(database, key);
    else if (shape.name === 'articlePaths') yield* pathFaults(database, shelves);
    else yield* memberFaults(database, collection, shelves);
  }
  for (const key of inventory.firstLayout) yield* firstLayoutFaults(database, key, claims);
  yield* orphanFaults(database, inventory, claims);
}
