import { isDay, type Day } from '../../common/days';
import { perDatabase, type Database } from '../redis/database';
import { scanKeys } from '../redis/scan';
import { isSiteName } from '../../common/site-name';
import { expectReadable, readSite, readSiteRecords, siteFrom, type Site } from './sites';

export interface ListedSite extends Site {
  /** The last day that has page views. */
  latest?: Day;
}

/** A scan is reused for this many times as long as it took, so that polling a large database costs little. */
const SCAN_REUSE = 50;

const lastScan = perDatabase(() => ({ freshUntil: 0, latest: new Map<string, Day>() }));

/** Other programs write windows without telling Rubric, so only a scan finds every site. */
async function latestDays(database: Database): Promise<Map<string, Day>> {
  const scan = lastScan(database);
  const started = performance.now();
  if (started < scan.freshUntil) return scan.latest;

  const { trafficDaily, trafficHourly } = database.keys;
  const latest = new Map<string, Day>();
  for await (const found of scanKeys(database, '*ly:????:??:??*', 'zset')) {
    for (const key of found) {
      const [name = '', stamp = ''] = trafficDaily.parse(key) ?? trafficHourly.parse(key) ?? [];
      const day = stamp.slice(0, 10).replaceAll(':', '-');
      if (isSiteName(name) && isDay(day) && day > (latest.get(name) ?? '')) latest.set(name, day);
    }
  }
  Object.assign(scan, { latest, freshUntil: started + SCAN_REUSE * (performance.now() - started) });
  return latest;
}

/** Every site that has settings or page views, by name. */
export async function listSites(database: Database): Promise<ListedSite[]> {
  const stored = await readSiteRecords(database);
  const latest = await latestDays(database);
  return [...new Set([...stored.keys(), ...latest.keys()])]
    .filter(isSiteName)
    .sort()
    .map((name) => ({ ...siteFrom(name, stored.get(name)), latest: latest.get(name) }));
}

/** Removes a site's counts and settings, and forgets its logs so that they can be imported afresh. */
export async function deleteSite(database: Database, name: string): Promise<void> {
  const { redis, keys } = database;
  const site = await readSite(database, name);
  if (site.unreadable?.problem === 'newer') expectReadable(site);
  // Counts go first. Stopped halfway, this leaves logs that are not counted again, never ones counted twice.
  const shapes = [
    ...[keys.trafficHourly, keys.trafficDaily, keys.trafficMinutely, keys.trafficCounts],
    ...[
      keys.trafficReferrers,
      keys.trafficMissing,
      keys.trafficVisitors,
      keys.trafficLive,
      keys.trafficDayLogs,
    ],
  ];
  const globs = [...shapes.map((shape) => shape(name, '[0-9][0-9][0-9][0-9]:*')), keys.trafficLog(name, '*')];
  for (const glob of globs) {
    for await (const found of scanKeys(database, glob)) if (found.length > 0) await redis.unlink(found);
  }
  await redis.hdel(keys.trafficSites(), name);
  lastScan(database).freshUntil = 0;
}
