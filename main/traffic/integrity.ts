import { isSiteName } from '../../common/site-name';
import {
  hasField,
  unreadableRecord,
  type Fault,
  type FoundKey,
  type KeyRule,
  type Rules,
} from '../keyspace/integrity/fault';
import type { Database } from '../redis/database';
import { unreadableBlocks } from '../visits/integrity';
import { holdsPages } from './site-list';
import { readSite, readSiteRecords, siteFormat } from './sites';
import { SECONDS } from './windows';

export function trafficRules(database: Database) {
  const { redis, keys } = database;

  async function retention({ parts: [name = '', stamp = ''] }: FoundKey) {
    if (!isSiteName(name)) return undefined;
    const site = await readSite(database, name);
    return stamp.split(':').length > 3 ? site.keepHours * SECONDS.hour : site.keepDays * SECONDS.day;
  }

  async function unreadableSites({ key }: FoundKey): Promise<Fault[]> {
    return [...(await readSiteRecords(database))].flatMap(([name, json]) => {
      const reading = siteFormat.readJson(json);
      const message = `Save the settings of ${name} under Traffic to replace it.`;
      return reading.problem
        ? unreadableRecord(reading, { key, message, evidence: [hasField(key, name, json)] })
        : [];
    });
  }

  const window: KeyRule = { isOwn: ({ key }) => holdsPages(database, key), life: retention };
  const ofListedSite: KeyRule = {
    isOwn: async ({ parts: [site = ''] }) => (await redis.hexists(keys.trafficSites(), site)) === 1,
    life: retention,
  };
  return {
    keys: {
      trafficHourly: window,
      trafficDaily: window,
      trafficMinutely: { ...ofListedSite, life: () => 2 * SECONDS.hour },
      trafficVisits: { ...ofListedSite, inspect: ({ key }) => unreadableBlocks(database, key) },
      trafficVisitDays: ofListedSite,
      trafficListener: {},
      trafficCounts: ofListedSite,
      trafficReferrers: ofListedSite,
      trafficMissing: ofListedSite,
      trafficVisitors: ofListedSite,
      trafficLog: ofListedSite,
      trafficDayLogs: ofListedSite,
      trafficLive: ofListedSite,
      trafficSites: { inspect: unreadableSites },
    },
  } satisfies Rules;
}
