import { batches } from '../../common/batches';
import { addDays, utcDay, type Day } from '../../common/days';
import { startsOfDays } from '../../common/time-zones';
import type { Database } from '../redis/database';
import { readTop, STEP } from '../redis/scores';
import type { Totals } from '../visits/blocks';
import { startCount } from '../visits/count';
import { DAY_FIELDS } from '../visits/days';
import { fieldsFromCounters } from '../visits/old-counters';
import type { LoadedDay, Reads } from '../visits/store';
import type { OutsideTotals, Question } from '../visits/subject';
import { siteCollection, type Site } from './sites';
import { keysOf, SECONDS, windowAt, type Window } from './windows';

/** Release 0.1.0 kept this many referrers in a window, and one for all others. */
const MOST_REFERRERS = 2001;
/** More pages than this are not looked up in each window. */
const MOST_PAGES = 5000;

/** Most pages share the lowest score, so reading stops where that begins. */
async function sumOfScores({ redis }: Database, key: string): Promise<number> {
  const size = await redis.zcard(key);
  const [lowest] = size > 0 ? await readTop(redis, key, size - 1, 1) : [];
  let sum = 0;
  for (let start = 0; lowest && start < size; start += STEP) {
    const slice = await readTop(redis, key, start, STEP);
    sum += slice.reduce((part, { score }) => part + score, 0);
    if (slice.at(-1)?.score === lowest.score) return sum + (size - start - slice.length) * lowest.score;
  }
  return sum;
}

/** For each daily window that rows were added to, the zones in which it was cut. */
export function zonesOfWindows(days: LoadedDay[]): Map<Day, string[]> {
  const zones = new Map<Day, string[]>();
  for (const field of days.flatMap(({ fields }) => fields)) {
    const [, day = '', timeZone = ''] = field.split(':');
    if (field === DAY_FIELDS.window(day, timeZone)) zones.set(day, [...(zones.get(day) ?? []), timeZone]);
  }
  return zones;
}

async function readWindow(database: Database, site: Site, window: Window, hasRows: boolean) {
  const keys = keysOf(database.keys, site.name, window);
  const counters = await database.redis.hgetall(keys.counts);
  if (Object.keys(counters).length > 0) {
    const referrers = await readTop(database.redis, keys.referrers, 0, MOST_REFERRERS);
    return fieldsFromCounters(counters, referrers);
  }
  // A window that another program wrote has only its pages, which then give its views.
  const views = hasRows || window.grain === 'minute' ? 0 : await sumOfScores(database, keys.pages);
  return views > 0 ? ({ kind: [['view', views]] } satisfies Totals['fields']) : null;
}

/** What rows have added to a window's pages. On the day of an upgrade it has both those and older views. */
async function viewsFromRows(reads: Reads, site: Site, { grain, start }: Window, timeZone: string) {
  const day = utcDay(1000 * start);
  const boundaries =
    grain === 'day' ? startsOfDays(timeZone, [day, addDays(day, 1)]) : [start, start + SECONDS[grain]];
  const around = [addDays(day, -1), day, addDays(day, 1)];
  const loaded = await reads.readDays(`site ${site.name}`, (keys) => siteCollection(keys, site), around);
  const count = startCount(loaded.vocabulary, { boundaries, stepsBefore: 0, filter: {}, series: [] });
  for (const { day: utc, blocks } of loaded.days) {
    count.addRows(
      Date.parse(utc) / 1000,
      blocks.flatMap(({ rows }) => rows ?? []),
    );
    for (const { totals } of blocks) if (totals && utc === day) count.addTotals(0, totals);
  }
  return new Map(
    count
      .finish()
      .sharesOf('page')
      .map((share) => [share.name, share.count]),
  );
}

/** The figures of the windows that release 0.1.0 or another program wrote. They are read where they lie. */
export async function readOutsideTotals(
  reads: Reads,
  site: Site,
  question: Question,
): Promise<OutsideTotals[]> {
  const { steps, days, filter, series } = question;
  const zones = zonesOfWindows(days);
  const daysWithRows = new Set(days.filter(({ blocks }) => blocks.length > 0).map(({ day }) => day));
  const pages = [...new Set([...(filter.page ?? []), ...series])].slice(0, MOST_PAGES);

  async function readStep(window: Window, step: number): Promise<OutsideTotals | []> {
    const day = utcDay(1000 * window.start);
    const hasRows = window.grain === 'day' ? zones.has(day) : daysWithRows.has(day);
    const name = `site ${site.name} outside ${window.stamp}`;
    const fields = await reads.read(name, (database) => readWindow(database, site, window, hasRows));
    if (!fields) return [];
    const scores = await reads.read(reads.nameFor(name, pages), async ({ redis, keys }) => {
      const key = keysOf(keys, site.name, window).pages;
      return (await Promise.all(batches(pages, STEP).map((some) => redis.zmscore(key, some)))).flat();
    });
    const timeZone = zones.get(day)?.[0] ?? site.timeZone;
    const counted =
      hasRows && pages.length > 0 ? await viewsFromRows(reads, site, window, timeZone) : undefined;
    const page = pages
      .map((path, at): [string, number] => [path, Number(scores?.[at] ?? 0) - (counted?.get(path) ?? 0)])
      .filter(([, views]) => views > 0);
    return { step, totals: { fields: { ...fields, page }, hours: [] } };
  }

  const found = (await Promise.all(steps.windows.map(readStep))).flat();
  const last = steps.windows.at(-1);
  if (found.length > 0 || last?.grain !== 'minute') return found;
  // Other programs write no minutes, so their last hour is their current one.
  return [await readStep(windowAt('hour', last.start), steps.windows.length - 1)].flat();
}
