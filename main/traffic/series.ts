import { dayIn } from '../../common/time-zones';
import { nowInSeconds, lengthOf } from '../../common/days';
import { RubricError } from '../../common/errors';
import { LONGEST_CHART_DAYS } from '../../common/traffic';
import type { Database } from '../redis/database';
import { addUp, readCounts, requestsIn, viewsIn } from './counts';
import { lastWindows, spanOf, type Range, type Span } from './ranges';
import { readSite, type Site } from './sites';
import { keysOf, SECONDS, type Grain, type Window } from './windows';

/** The horizontal axis of a chart. */
export interface Axis {
  grain: Grain;
  /** Epoch seconds; for days, the UTC midnight of each date. */
  starts: number[];
}

export const axisOf = (steps: Window[]): Axis => ({
  grain: steps[0]?.grain ?? 'day',
  starts: steps.map(({ start }) => start),
});

/** The span to draw. A single day is drawn by the hour, provided that its hours are still kept and add up to it. */
export async function chartSpan(database: Database, site: Site, range: Range, now: number): Promise<Span> {
  const span = spanOf(range, site.timeZone, now);
  if (lengthOf(span.period) > LONGEST_CHART_DAYS)
    throw new RubricError('bad-input', `Choose at most ${LONGEST_CHART_DAYS.toLocaleString('en')} days.`);
  const [day, second] = span.steps;
  if (!day || second) return span;

  const hours = lastWindows('hour', 72, day.start + 2 * SECONDS.day).filter(
    ({ start }) => dayIn(site.timeZone, start) === span.period.from,
  );
  const [daily, ...hourly] = await Promise.all(
    [day, ...hours].map((step) => readCounts(database, site.name, step)),
  );
  const sum = addUp(hourly);
  const complete = daily && viewsIn(sum) === viewsIn(daily) && requestsIn(sum) === requestsIn(daily);
  return complete ? { ...span, steps: hours } : span;
}

export interface PageSeries extends Axis {
  timeZone: string;
  views: number[];
  /** The views in the whole range, and in the period before. */
  total: number;
  before: number;
}

/** One page's views over time. `path` is spelled as browsers request it. */
export async function pageSeries(
  database: Database,
  { site: name, path, range }: { site: string; path: string; range: Range },
  now = nowInSeconds(),
): Promise<PageSeries> {
  const site = await readSite(database, name);
  const { steps, cover, before } = await chartSpan(database, site, range, now);
  const read = (windows: Window[]) =>
    Promise.all(
      windows.map(async (window) =>
        Number(await database.redis.zscore(keysOf(database.keys, name, window).pages, path)),
      ),
    );
  const sum = async (windows: Window[]) => (await read(windows)).reduce((total, views) => total + views, 0);
  const [views, total, earlier] = await Promise.all([read(steps), sum(cover), sum(before)]);
  return { ...axisOf(steps), timeZone: site.timeZone, views, total, before: earlier };
}
