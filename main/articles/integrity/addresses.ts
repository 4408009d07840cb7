import { canonicalPath } from '../../../common/slug';
import { freeAddresses, readClaims } from '../../addresses';
import { parseList } from '../../../common/field-types';
import type { Step } from '../../keyspace/guarded-write';
import { hasField, type Fault } from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { unlessWrongType } from '../header';
import { articleRepair, called, unchanged, type StoredHeader } from './headers';

async function lostAddress(database: Database, header: StoredHeader): Promise<Fault> {
  const { id, url, raw } = header;
  const key = database.keys.articlePaths();
  const path = canonicalPath(url);
  const free = await freeAddresses(database, id, [path, ...(parseList(raw.aliases) ?? [])]);
  const writes = free.map((address): Step => ['HSETNX', key, address, id]);
  return {
    kind: 'index-mismatch',
    key,
    message: `It lacks ${path}, the address of ${called(header)}.`,
    evidence: [...unchanged(header, 'url', 'aliases'), hasField(key, path, null)],
    repair: free.includes(path)
      ? articleRepair(database, id, 'Put it back, with the old addresses that are free.', writes)
      : undefined,
  };
}

/** Rubric claims the address of each article that it writes. Without the claim, pages and old addresses give 404. */
export async function addressFaults(database: Database, headers: StoredHeader[]): Promise<Fault[]> {
  const claiming = headers.filter(({ raw, url }) => raw.format !== undefined && url !== '');
  const paths = claiming.map(({ url }) => canonicalPath(url));
  const claims = (await readClaims(database, paths).catch(unlessWrongType)) ?? [];
  return Promise.all(
    claiming.filter((_, at) => claims[at] === null).map((header) => lostAddress(database, header)),
  );
}
