import { readPublicHeaders } from '../articles/public-articles';
import { indexKey } from '../articles/shelves';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { readTop } from '../redis/scores';
import { DEFAULT_SETTINGS, readSiteSettings, type SiteSettings } from '../site-settings';
import { readSite } from '../traffic/sites';
import { unlessOffline } from './fresh-cache';

/** What stands around every page. */
export interface Frame extends SiteSettings {
  pages: { title: string; href: string }[];
  dates: Intl.DateTimeFormat;
}

const FRAME_MS = 100;
const MOST_PAGES_LINKED = 30;

export const toFrame = (
  settings = DEFAULT_SETTINGS,
  pages: Frame['pages'] = [],
  timeZone = 'UTC',
): Frame => ({
  ...settings,
  title: settings.title || 'Blog',
  pages,
  dates: new Intl.DateTimeFormat(settings.language, { dateStyle: 'long', timeZone }),
});

/** The arguments of `toFrame`. `trafficSite` overrides the setting; dates are in that site's time zone. */
export async function readFrameParts(database: Database, trafficSite?: string) {
  const shelf = indexKey(database.keys, { kind: 'page', status: 'published' }, 'date');
  const [settings, ids] = await Promise.all([
    readSiteSettings(database),
    database.redis.zrange(shelf, 0, String(MOST_PAGES_LINKED - 1)),
  ]);
  settings.trafficSite = trafficSite ?? settings.trafficSite;
  const [pages, site] = await Promise.all([
    readPublicHeaders(database, ids),
    readSite(database, settings.trafficSite).catch(unlessRefused),
  ]);
  return [settings, pages.map(({ title, href }) => ({ title, href })), site?.timeZone] as const;
}

export interface SiteState {
  /** The same object for as long as it says the same. */
  frame: Frame;
  /** Rises with each change to the frame and each of Rubric's own writes to an article. */
  epoch: number;
}

/** Reads the site's state when it is asked for, at most ten times a second. While Redis is away the last one holds. */
export function watchSite(database: Database, trafficSite?: string): () => Promise<SiteState> {
  let last: (SiteState & { parts: string; change: number | undefined }) | undefined;
  let current: Promise<SiteState> | undefined;
  let staleAt = 0;

  async function read() {
    const [given, [newest]] = await Promise.all([
      readFrameParts(database, trafficSite),
      readTop(database.redis, database.keys.articleChanges(), 0, 1),
    ]);
    const [parts, change] = [JSON.stringify(given), newest?.score];
    if (last?.parts === parts && last.change === change) return last;
    const frame = last?.parts === parts ? last.frame : toFrame(...given);
    return (last = { frame, parts, change, epoch: (last?.epoch ?? 0) + 1 });
  }

  return () => {
    if (current && performance.now() < staleAt) return current;
    staleAt = Infinity;
    return (current = read()
      .catch(unlessOffline(last))
      .finally(() => (staleAt = performance.now() + FRAME_MS)));
  };
}
