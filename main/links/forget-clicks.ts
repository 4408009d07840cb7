import { batches, batchesBySize } from '../../common/batches';
import { isDay, utcDay, type Day } from '../../common/days';
import { DELETED_LINK } from '../../common/visits';
import type { Database } from '../redis/database';
import { scanKeys } from '../redis/scan';
import { encodeBlock, type Block } from '../visits/blocks';
import { blocksAmong, linkCollection, listDays } from '../visits/days';
import { joinFields, splitFields } from '../visits/rows';
import { replaceBlocks } from '../visits/tidy';
import { linkScope } from './scopes';

/** The block with these codes replaced, or nothing if it has none of them. `onFound` hears of each. */
function withoutCodes(block: Block, codes: Set<string>, onFound: (code: string) => void): Block | undefined {
  const found: string[] = [];
  const rename = (code = '') => (codes.has(code) && found.push(code) ? DELETED_LINK : code);
  let changed = block;
  if (block.kind === 'rows') {
    const place = block.rows.dictionaries.place.map((value) => {
      const [page = '', code, ...rest] = splitFields(value);
      return joinFields(page, rename(code), ...rest);
    });
    changed = { ...block, rows: { ...block.rows, dictionaries: { ...block.rows.dictionaries, place } } };
  } else if (block.kind === 'totals') {
    const { fields } = block.totals;
    const link = fields.link?.map(([code, count]): [string, number] => [rename(code), count]);
    changed = { ...block, totals: { ...block.totals, fields: { ...fields, link } } };
  }
  found.forEach(onFound);
  return found.length > 0 ? changed : undefined;
}

/** Returns the days on which each of the codes was asked for. */
async function removeFromBlocks(database: Database, codes: Set<string>): Promise<Map<string, Set<Day>>> {
  const collection = linkCollection(database.keys);
  const daysOfCode = new Map<string, Set<Day>>();
  for (const day of await listDays(database, collection)) {
    const key = collection.dayKey(day);
    const onFound = (code: string) => daysOfCode.set(code, (daysOfCode.get(code) ?? new Set<Day>()).add(day));
    const change = (blocks: Block[]) => {
      const changed = blocks.map((block) => withoutCodes(block, codes, onFound));
      return changed.some(Boolean) ? blocks.map((block, at) => encodeBlock(changed[at] ?? block)) : undefined;
    };
    // A server that joins blocks meanwhile makes the day start again.
    for (let isDone = false; !isDone;) {
      isDone = true;
      const names = blocksAmong(await database.redis.hkeys(key));
      for await (const batch of batchesBySize(names, {
        mostItems: 500,
        size: 500_000,
        sizeOf: ({ bytes }) => bytes,
      }))
        isDone &&= await replaceBlocks(database, key, batch, change);
    }
  }
  return daysOfCode;
}

/**
 * Takes these links' codes off their clicks, which stay in the totals over all links and over a campaign, and deletes
 * their daily keys. A later link with one of the codes then starts from nothing.
 */
export async function forgetClicks(database: Database, codes: string[]): Promise<void> {
  const { redis, keys } = database;
  const daysOfCode = await removeFromBlocks(database, new Set(codes));
  const countedByOldRelease: string[] = [];

  async function deleteDailyKeys(code: string) {
    const scope = linkScope(keys, code);
    const oldDays = (await redis.hkeys(scope.days)).filter(isDay);
    if (oldDays.length > 0) countedByOldRelease.push(code);
    // Today is named in any case, because its first click may have been on its way.
    const days = new Set([...(daysOfCode.get(code) ?? []), ...oldDays, utcDay(Date.now())]);
    await redis.unlink([
      scope.days,
      ...[...days].map(scope.visitors),
      ...oldDays.flatMap((day) => [scope.shares(day), scope.referrers(day)]),
    ]);
  }
  for (const batch of batches(codes, 200)) await Promise.all(batch.map(deleteDailyKeys));

  // Only a scan finds the rankings of the campaigns that a link was once in.
  for (const batch of batches(countedByOldRelease, 2000)) {
    for await (const rankings of scanKeys(database, keys.clickDayLinks.glob, 'zset'))
      await Promise.all(rankings.filter(keys.clickDayLinks.parse).map((key) => redis.zrem(key, batch)));
  }
  // Until this is gone, it shows that the code has clicks to forget.
  for (const batch of batches(codes, 200))
    await Promise.all(batch.map((code) => redis.unlink(keys.linkVisitors(code))));
}

/** A link may have expired, or been deleted by hand or by a process that was killed. Its code is to be used again. */
export async function forgetLeftClicks(database: Database, codes: string[]): Promise<void> {
  const { redis, keys } = database;
  const isLeft = async (code: string) =>
    (await redis.exists(keys.linkVisitors(code))) === 1 && (await redis.exists(keys.link(code))) === 0;
  const found = await Promise.all(codes.map(isLeft));
  const left = codes.filter((_, at) => found[at]);
  if (left.length === 0) return;
  await Promise.all(left.map((code) => redis.unlink(keys.linkVisits(code))));
  await forgetClicks(database, left);
}
