import { DEFAULT_SETTINGS, type SiteSettings } from '../../common/site-settings';
import { readOldestPublic } from '../articles/public-articles';
import { readLastChange } from '../articles/public-state';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { readSiteSettings } from '../site-settings';
import { readSite } from '../traffic/sites';
import { readOrKeep } from './fresh-cache';

/** What stands around every page. */
export interface Frame extends SiteSettings {
  pages: { title: string; href: string }[];
  dates: Intl.DateTimeFormat;
}

const FRAME_MS = 100;
const MOST_PAGES_LINKED = 30;

interface FrameParts {
  settings?: SiteSettings;
  pages?: Frame['pages'];
  timeZone?: string;
}

export const toFrame = ({
  settings = DEFAULT_SETTINGS,
  pages = [],
  timeZone = 'UTC',
}: FrameParts): Frame => ({
  ...settings,
  title: settings.title || 'Blog',
  pages,
  dates: new Intl.DateTimeFormat(settings.language, { dateStyle: 'long', timeZone }),
});

/** `trafficSite` overrides the setting; dates are in that site's time zone. */
export async function readFrameParts(database: Database, trafficSite?: string): Promise<FrameParts> {
  const [settings, pages] = await Promise.all([
    readSiteSettings(database),
    readOldestPublic(database, 'page', 0, MOST_PAGES_LINKED),
  ]);
  settings.trafficSite = trafficSite ?? settings.trafficSite;
  const site = await readSite(database, settings.trafficSite).catch(unlessRefused);
  return { settings, pages: pages.map(({ title, href }) => ({ title, href })), timeZone: site?.timeZone };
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
    const [given, change] = await Promise.all([
      readFrameParts(database, trafficSite),
      readLastChange(database),
    ]);
    const parts = JSON.stringify(given);
    if (last?.parts === parts && last.change === change) return last;
    const frame = last?.parts === parts ? last.frame : toFrame(given);
    return (last = { frame, parts, change, epoch: (last?.epoch ?? 0) + 1 });
  }

  return () => {
    if (current && performance.now() < staleAt) return current;
    staleAt = Infinity;
    return (current = readOrKeep(database, last, read).finally(
      () => (staleAt = performance.now() + FRAME_MS),
    ));
  };
}
