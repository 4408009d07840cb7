import { createHash, hash } from 'node:crypto';
import { batchesBySize } from '../../common/batches';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import { ALWAYS_VERSIONED, OPTIONAL_FIELDS } from './header';
import readVersionsSource from './read-versions.lua?raw';
import versionFunctions from './version.lua?raw';

type Text = string | Buffer | null | undefined;

const VERSIONED = [...ALWAYS_VERSIONED, ...OPTIONAL_FIELDS];

/** version.lua with the names that it needs, for the scripts that call `article_version`. */
export const versionSource = `local VERSIONED = {'${VERSIONED.join("', '")}'}
local ALWAYS_VERSIONED = ${ALWAYS_VERSIONED.length}
${versionFunctions}`;

/** What version.lua computes, from the values of HEADER_FIELDS. */
export function versionOf(values: Text[], body: Text): string {
  const digest = createHash('sha1');
  VERSIONED.forEach((name, index) => {
    const value = values[index];
    if (index < ALWAYS_VERSIONED.length) digest.update(value ?? '').update('\0');
    else if (value != null) digest.update(`${name}=`).update(value).update('\0');
  });
  return digest.update(hash('sha1', body ?? '')).digest('hex');
}

const readVersionsScript = defineScript<string[]>([versionSource, readVersionsSource], { readOnly: true });

/** Batches for `readVersions`. Redis digests about this much text in five milliseconds. */
export const versionBatches = <Item extends { bodyLength: number }>(articles: Iterable<Item>) =>
  batchesBySize(articles, { mostItems: 200, size: 1_000_000, sizeOf: ({ bodyLength }) => bodyLength });

/** Redis digests every body named, so callers keep a batch to a few megabytes. */
export function readVersions({ redis, keys }: Database, articles: { id: string; contentKey: string }[]) {
  if (articles.length === 0) return Promise.resolve([]);
  return readVersionsScript(redis, {
    keys: articles.flatMap(({ id, contentKey }) => [keys.articleHeader(id), contentKey]),
  });
}
