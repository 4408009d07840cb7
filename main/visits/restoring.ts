// A restore takes the UTC days that its backup has back in time, and leaves later ones. A site's windows are cut
// otherwise, and some are younger than the backup, so they must be brought into line with the rows. Both steps can be
// repeated after a restore that was interrupted.
import { batches } from '../../common/batches';
import { addDays, isDay, nowInSeconds, type Day } from '../../common/days';
import { isSiteName } from '../../common/site-name';
import { startsOfDays } from '../../common/time-zones';
import type { Database } from '../redis/database';
import { scanKeys } from '../redis/scan';
import { STEP } from '../redis/scores';
import { zonesOfWindows } from '../traffic/outside-totals';
import { siteCollection, siteFrom } from '../traffic/sites';
import { keysOf, SECONDS, windowAt, windowOfDay, type Window } from '../traffic/windows';
import { startCount } from './count';
import { DAY_SECONDS, linkCollection, MINUTES_MATTER_FOR, type Collection } from './days';
import { startReading, storeOf, type LoadedDay } from './store';

/** A window, with the times at which it begins and ends. */
interface Span {
  window: Window;
  boundaries: number[];
}

/** The windows that the rows of a UTC day can have been added to. */
function spansOf(loaded: LoadedDay): Span[] {
  const dayStart = Date.parse(loaded.day) / 1000;
  const spans = [...zonesOfWindows([loaded])].map(([day, [timeZone = 'UTC']]) => ({
    window: windowOfDay(day),
    boundaries: startsOfDays(timeZone, [day, addDays(day, 1)]),
  }));
  const hasMinutes = nowInSeconds() < dayStart + DAY_SECONDS + 2 * MINUTES_MATTER_FOR;
  for (const grain of hasMinutes ? (['hour', 'minute'] as const) : (['hour'] as const))
    for (let start = dayStart; start < dayStart + DAY_SECONDS; start += SECONDS[grain])
      spans.push({ window: windowAt(grain, start), boundaries: [start, start + SECONDS[grain]] });
  return spans;
}

/** The days of one site, as they are now. */
function readerOf(database: Database, name: string) {
  const read = (days: Day[]) =>
    startReading(storeOf(database)).readDays(
      `site ${name}`,
      (keys) => siteCollection(keys, siteFrom(name)),
      days,
    );

  return {
    spansOn: async (day: Day) => (await read([day])).days.flatMap(spansOf),
    /** Page → the views that these days have in a span. A folded day counts under its own date. */
    viewsOf: async (wanted: Day[], { window, boundaries }: Span): Promise<Map<string, number>> => {
      const { vocabulary, days } = await read(wanted);
      const count = startCount(vocabulary, { boundaries, stepsBefore: 0, filter: {}, series: [] });
      for (const { day, blocks } of days) {
        const rows = blocks.flatMap((block) => block.rows ?? []);
        count.addRows(Date.parse(day) / 1000, rows);
        for (const { totals } of blocks)
          if (totals && window.stamp === windowOfDay(day).stamp) count.addTotals(0, totals);
      }
      const pages = count.finish().sharesOf('page');
      return new Map(pages.map((page) => [page.name, page.count]));
    },
  };
}

/** Gives each of these pages that a window has a new number of views, and removes those left with none. */
async function changeViews(
  { redis }: Database,
  key: string,
  pages: string[],
  change: (page: string, views: number) => number,
): Promise<void> {
  for (const batch of batches(pages, STEP)) {
    const scores = await redis.zmscore(key, batch);
    await Promise.all(
      batch.map((page, at) => {
        const views = change(page, Number(scores[at]));
        return views > 0 ? redis.zadd(key, 'XX', views, page) : redis.zrem(key, page);
      }),
    );
  }
}

export function planVisitsRestore(database: Database) {
  const { redis, keys } = database;
  /** The backup's keys that end in a date. */
  const restored = new Set<string>();

  /** Every day of a site that the database has. */
  async function findSiteDays() {
    const days = new Map<string, { site: string; day: Day }>();
    for await (const found of scanKeys(database, keys.trafficVisits.glob, 'hash')) {
      for (const key of found) {
        const [site = '', day = ''] = keys.trafficVisits.parse(key) ?? [];
        if (isSiteName(site) && isDay(day)) days.set(key, { site, day });
      }
    }
    return [...days.values()];
  }
  const isRestored = (site: string, day: Day) => restored.has(keys.trafficVisits(site, day));

  /** Takes a day that is about to be replaced out of the windows that the backup does not replace. */
  async function withdraw(site: string, day: Day): Promise<void> {
    const { spansOn, viewsOf } = readerOf(database, site);
    const staying = [addDays(day, -1), addDays(day, 1)].filter((other) => !isRestored(site, other));
    const withdrawFrom = async (span: Span) => {
      const { pages, missing, visitors } = keysOf(keys, site, span.window);
      const isWithinDay = span.window.grain !== 'day' || span.boundaries[0] === span.window.start;
      const details = isWithinDay ? [missing, visitors].filter((key) => !restored.has(key)) : [];
      if (details.length > 0) await redis.unlink(details);
      if (restored.has(pages) || (await redis.exists(pages)) === 0) return;
      const undone = await viewsOf([day], span);
      const kept = await viewsOf(staying, span);
      await changeViews(database, pages, [...undone.keys()], (page, views) =>
        Math.max(views - (undone.get(page) ?? 0), kept.get(page) ?? 0),
      );
    };
    await Promise.all((await spansOn(day)).map(withdrawFrom));
    const live = keys.trafficLive(site, windowOfDay(day).stamp);
    if (!restored.has(live)) await redis.unlink(live);
  }

  /** Adds a day that has stayed to the windows that the backup has replaced. */
  async function addAgain(site: string, day: Day): Promise<void> {
    const { spansOn, viewsOf } = readerOf(database, site);
    for (const span of await spansOn(day)) {
      const { pages } = keysOf(keys, site, span.window);
      if (!restored.has(pages)) continue;
      for (const batch of batches([...(await viewsOf([day], span))], STEP))
        await Promise.all(batch.map(([page, views]) => redis.zincrby(pages, views, page)));
    }
    await list(siteCollection(keys, siteFrom(site)), day);
  }

  /** The backup's list of days lacks the later ones. */
  async function list({ indexKey }: Collection, day: Day): Promise<void> {
    if (await redis.exists(indexKey)) await redis.hsetnx(indexKey, day, 1);
  }

  return {
    noteKey: (key: string | Buffer): void => {
      if (typeof key === 'string' && /:\d{4}(?:[:-]\d\d){2,4}$/.test(key)) restored.add(key);
    },
    async beforeWriting(): Promise<void> {
      for (const { site, day } of await findSiteDays()) if (isRestored(site, day)) await withdraw(site, day);
    },
    async afterWriting(): Promise<void> {
      for (const { site, day } of await findSiteDays()) if (!isRestored(site, day)) await addAgain(site, day);
      for await (const found of scanKeys(database, keys.clickVisits.glob, 'hash'))
        for (const [, day = ''] of found.map((key) => keys.clickVisits.parse(key) ?? []))
          if (isDay(day)) await list(linkCollection(keys), day);
    },
  };
}
