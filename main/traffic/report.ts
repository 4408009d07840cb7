import { dayIn } from '../../common/time-zones';
import { nowInSeconds, type Period } from '../../common/days';
import type { Database } from '../redis/database';
import type { Scored } from '../redis/scores';
import { scoreMembers } from '../redis/top-k';
import { addUp, readCounts, requestsIn, sharesOf, viewsIn, type Counts, type Share } from './counts';
import { lastWindows, type Range } from './ranges';
import { axisOf, chartSpan, type Axis } from './series';
import { readSite } from './sites';
import { topOf, unionOf } from './top-pages';
import { keysOf, SECONDS, type Window, type WindowKeys } from './windows';

/** One PFCOUNT unites this many HyperLogLogs within the time for which a command may hold Redis. */
const MOST_DAYS_FOR_VISITORS = 400;

export interface Totals {
  requests: number;
  views: number;
  bots: number;
  /** An estimate, from the union of the windows. Missing where the range is too long. */
  visitors?: number;
}

export interface TrafficReport {
  timeZone: string;
  period: Period;
  /** Whether the range reaches the present. */
  live: boolean;
  totals: Totals;
  before: Totals;
  overTime: Axis & { views: number[]; visitors: number[]; requests: number[] };
  /** Requests per minute: in each of the last 60 while live, and otherwise on average in each step. */
  rate: Axis & { values: number[] };
  pages: (Share & { before: number })[];
  missing: Share[];
  referrers: Share[];
  kinds: Share[];
  statuses: Share[];
  countries: Share[];
  browsers: Share[];
  devices: Share[];
}

export interface ReportQuery {
  site: string;
  range: Range;
  /** The most pages, missing paths and referrers. */
  limit: number;
}

const toShare = ({ member, score }: Scored): Share => ({ name: member, count: score });

/** Everything that the traffic screen shows. It only reads. */
export async function trafficReport(
  database: Database,
  { site: name, range, limit }: ReportQuery,
  now = nowInSeconds(),
): Promise<TrafficReport> {
  const { redis } = database;
  const site = await readSite(database, name);
  const { period, cover, steps, before } = await chartSpan(database, site, range, now);
  const live = period.to >= dayIn(site.timeZone, now);
  const rateSteps = live ? lastWindows('minute', 60, now) : steps;

  const keys = (windows: Window[], part: keyof WindowKeys) =>
    windows.map((window) => keysOf(database.keys, name, window)[part]);
  // The same window is often in the cover, the steps and the rate.
  const read = new Map<string, Promise<Counts>>();
  const countsOf = (windows: Window[]) =>
    Promise.all(
      windows.map((window) => {
        const counts = read.get(window.stamp) ?? readCounts(database, name, window);
        read.set(window.stamp, counts);
        return counts;
      }),
    );

  async function totalsOf(windows: Window[]): Promise<[Totals, Counts]> {
    const each = await countsOf(windows);
    const counts = addUp(each);
    const visited = windows.filter((_, index) => each[index]?.get('kind:view'));
    let visitors: number | undefined = 0;
    if (visited.length > MOST_DAYS_FOR_VISITORS) visitors = undefined;
    else if (visited.length > 0) visitors = await redis.pfcount(keys(visited, 'visitors'));
    const bots = counts.get('kind:bot') ?? 0;
    return [{ requests: requestsIn(counts), views: viewsIn(counts), bots, visitors }, counts];
  }

  async function pagesWithChange() {
    const top = await topOf(database, keys(cover, 'pages'), limit);
    const members = top.map(({ member }) => member);
    const earlier = await scoreMembers(redis, unionOf(keys(before, 'pages')), members);
    return top.map((page, index) => ({ ...toShare(page), before: earlier[index]?.score ?? 0 }));
  }

  const [[totals, counts], [earlier], stepCounts, rateCounts, visitors, pages, missing, referrers] =
    await Promise.all([
      totalsOf(cover),
      totalsOf(before),
      countsOf(steps),
      countsOf(rateSteps),
      Promise.all(keys(steps, 'visitors').map((key) => redis.pfcount(key))),
      pagesWithChange(),
      topOf(database, keys(cover, 'missing'), limit),
      topOf(database, keys(cover, 'referrers'), limit + 1),
    ]);

  const ownHost = (site.domain || name).toLowerCase().replace(/^www\./, '');
  const rateAxis = axisOf(rateSteps);
  const minutes = SECONDS[rateAxis.grain] / SECONDS.minute;
  return {
    timeZone: site.timeZone,
    period,
    live,
    totals,
    before: earlier,
    overTime: {
      ...axisOf(steps),
      views: stepCounts.map(viewsIn),
      visitors,
      requests: stepCounts.map(requestsIn),
    },
    rate: { ...rateAxis, values: rateCounts.map((step) => requestsIn(step) / minutes) },
    pages,
    missing: missing.map(toShare),
    referrers: referrers
      .filter(({ member }) => member !== ownHost)
      .slice(0, limit)
      .map(toShare),
    kinds: sharesOf(counts, 'kind'),
    statuses: sharesOf(counts, 'status'),
    countries: sharesOf(counts, 'country'),
    browsers: sharesOf(counts, 'browser'),
    devices: sharesOf(counts, 'device'),
  };
}
