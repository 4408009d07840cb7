import { z } from 'zod';
import { batches } from '../../common/batches';
import { canonicalPath } from '../../common/slug';
import { defineFormat } from '../../common/stored-format';
import { foldTag, tagHref } from '../../common/tags';
import { unlessWrongType } from '../articles/header';
import type { Database } from '../redis/database';
import { scanHash } from '../redis/scan';

export const LONGEST_ADDRESS = 2048;

const WRITE_BATCH = 500;
const LOCATION = /^(\/(?![/\\])|https?:\/\/)[!-~]*$/;

const targetSchema = z.object({
  /** A path on this site or a whole address, as it goes into a `Location` header. */
  to: z.string().regex(LOCATION),
  /** What made it: a person, an import, or the renaming of a tag. */
  origin: z.enum(['added', 'import', 'tag']),
});

export const redirectSchema = targetSchema.extend({ from: z.string() });

/** `from` is a canonical path. */
export type Redirect = z.infer<typeof redirectSchema>;

export const redirectFormat = defineFormat({ name: 'The redirect', schema: targetSchema });

const serialize = ({ to, origin }: Redirect) => JSON.stringify(redirectFormat.write({ to, origin }));

/** One that cannot be read counts as none. The integrity check names it. */
function parse(from: string, json: string | null | undefined): Redirect | undefined {
  const target = json ? redirectFormat.readJson(json).value : undefined;
  return target && { from, to: target.to, origin: target.origin };
}

/** The redirect from the first of these canonical paths that has one, as it is spelled or in lower case. */
export async function findRedirect({ redis, keys }: Database, paths: string[]) {
  const spellings = [...new Set(paths.flatMap((path) => [path, foldTag(path)]))];
  const found = await redis.hmget(keys.articleRedirects(), ...spellings).catch(unlessWrongType);
  return spellings.map((path, at) => parse(path, found?.[at])).find(Boolean);
}

export async function readRedirects(database: Database): Promise<Redirect[]> {
  const redirects = new Map<string, Redirect>();
  for await (const page of scanHash(database, database.keys.articleRedirects()))
    for (const redirect of page.flatMap(([from, json]) => parse(from, json) ?? []))
      redirects.set(redirect.from, redirect);
  return [...redirects.values()].sort((left, right) => (left.from < right.from ? -1 : 1));
}

export const saveRedirect = ({ redis, keys }: Database, redirect: Redirect) =>
  redis.hset(keys.articleRedirects(), redirect.from, serialize(redirect));

/** Saves those that are sound and whose address has no redirect yet. */
export async function saveNewRedirects({ redis, keys }: Database, redirects: Redirect[]): Promise<void> {
  const sound = redirects.filter(({ from, to }) => LOCATION.test(to) && from.length <= LONGEST_ADDRESS);
  for (const batch of batches(sound, WRITE_BATCH))
    await Promise.all(batch.map((one) => redis.hsetnx(keys.articleRedirects(), one.from, serialize(one))));
}

export const removeRedirect = async ({ redis, keys }: Database, from: string) =>
  (await redis.hdel(keys.articleRedirects(), from)) === 1;

/** Sends the readers of a tag that was renamed or merged to its new name. */
export const redirectTag = (database: Database, from: string, to: string) =>
  saveRedirect(database, { from: canonicalPath(tagHref(foldTag(from))), to: tagHref(to), origin: 'tag' });
