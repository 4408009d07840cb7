import { createHash } from 'node:crypto';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import { VERSIONED_FIELDS } from './header';
import readVersionsSource from './read-versions.lua?raw';
import versionSource from './version.lua?raw';

type Text = string | Buffer | null | undefined;

/** What version.lua computes, from the values of the header's fields in their order. */
export function versionOf(values: Text[], body: Text): string {
  const digest = createHash('sha1');
  for (const value of values.slice(0, VERSIONED_FIELDS.length)) digest.update(value ?? '').update('\0');
  return digest
    .update(
      createHash('sha1')
        .update(body ?? '')
        .digest('hex'),
    )
    .digest('hex');
}

const readVersionsScript = defineScript<string[]>([versionSource, readVersionsSource], { readOnly: true });

/** Redis digests every body named, so callers keep a batch to a few megabytes. */
export function readVersions({ redis, keys }: Database, articles: { id: string; contentKey: string }[]) {
  if (articles.length === 0) return Promise.resolve([]);
  return readVersionsScript(redis, {
    keys: articles.flatMap(({ id, contentKey }) => [keys.articleHeader(id), contentKey]),
  });
}
