import { isDay, type Day } from '../../common/days';
import { RubricError } from '../../common/errors';
import { isSiteName } from '../../common/site-name';
import { perDatabase, type Database } from '../redis/database';
import { OTHER } from '../redis/increments';
import { scanKeys } from '../redis/scan';
import { createSnapshot } from '../redis/snapshot';
import { expectReadable, readSite, readSiteRecords, siteFrom, type Site } from './sites';

export interface ListedSite extends Site {
  /** The last day that has page views. */
  latest?: Day;
}

const PAGE = /^(?:\/|https?:\/\/)|\.(?:html?|php|aspx?)$/i;
const MEMBERS_EXAMINED = 20;

/** Another program may name its keys as Rubric names its windows. Only a set of pages is one. */
export async function holdsPages({ redis }: Database, key: string): Promise<boolean> {
  const members = await redis.zrevrange(key, 0, MEMBERS_EXAMINED - 1);
  return members.length > 0 && members.every((member) => member === OTHER || PAGE.test(member));
}

/** Other programs write windows without telling Rubric, so only a scan finds every site. */
async function findLatestDays(database: Database): Promise<Map<string, Day>> {
  const { trafficDaily, trafficHourly } = database.keys;
  const latest = new Map<string, { day: Day; key: string }>();
  for await (const found of scanKeys(database, '*ly:????:??:??*', 'zset')) {
    for (const key of found) {
      const [name = '', stamp = ''] = trafficDaily.parse(key) ?? trafficHourly.parse(key) ?? [];
      const day = stamp.slice(0, 10).replaceAll(':', '-');
      if (isSiteName(name) && isDay(day) && day > (latest.get(name)?.day ?? ''))
        latest.set(name, { day, key });
    }
  }
  const areSites = await Promise.all([...latest.values()].map(({ key }) => holdsPages(database, key)));
  return new Map([...latest].filter((_, at) => areSites[at]).map(([name, { day }]) => [name, day]));
}

const latestDays = perDatabase((database) => createSnapshot(() => findLatestDays(database)));

/** Every site that has settings or page views, by name. */
export async function listSites(database: Database): Promise<ListedSite[]> {
  const records = await readSiteRecords(database);
  const latest = await latestDays(database).recent();
  return [...new Set([...records.keys(), ...latest.keys()])]
    .filter(isSiteName)
    .sort()
    .map((name) => ({ ...siteFrom(name, records.get(name)), latest: latest.get(name) }));
}

const STAMP = '[0-9][0-9][0-9][0-9]:[0-9][0-9]:[0-9][0-9]';

/** Removes a site's counts and settings, and forgets its logs so that they can be imported afresh. */
export async function deleteSite(database: Database, given: string): Promise<void> {
  const { redis, keys } = database;
  const site = await readSite(database, given);
  const { name } = site;
  if (site.unreadable?.problem === 'newer') expectReadable(site);
  let deleted = 0;
  async function unlink(found: string[]) {
    if (found.length > 0) deleted += await redis.unlink(found);
  }

  // Counts go first. Stopped halfway, this leaves logs that are not counted again, never ones counted twice.
  for (const glob of [keys.trafficHourly(name, `${STAMP}:[0-9][0-9]`), keys.trafficDaily(name, STAMP)]) {
    for await (const found of scanKeys(database, glob, 'zset')) {
      const areWindows = await Promise.all(found.map((key) => holdsPages(database, key)));
      await unlink(found.filter((_, at) => areWindows[at]));
    }
  }
  const shapes = [
    keys.trafficMinutely,
    keys.trafficCounts,
    keys.trafficReferrers,
    keys.trafficMissing,
    keys.trafficVisitors,
    keys.trafficLive,
    keys.trafficDayLogs,
  ];
  const globs = [
    ...shapes.map((shape) => shape(name, `${STAMP}*`)),
    keys.trafficLog(name, '*'),
    keys.trafficVisits(name, '????-??-??'),
  ];
  for (const glob of globs) for await (const found of scanKeys(database, glob)) await unlink(found);
  await unlink([keys.trafficVisitDays(name)]);
  deleted += await redis.hdel(keys.trafficSites(), name);
  latestDays(database).discard();
  if (deleted === 0) throw new RubricError('not-found', `There is no site ${name}, so nothing was deleted.`);
}
