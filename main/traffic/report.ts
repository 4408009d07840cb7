import { nowInSeconds, type Period } from '../../common/days';
import { INTERNAL, type VisitFilter } from '../../common/visits';
import type { Database } from '../redis/database';
import { visitReport, type VisitReport } from '../visits/report';
import type { Range } from './ranges';
import { SECONDS, type Grain } from './windows';

interface Axis {
  grain: Grain;
  /** Epoch seconds; for days, the UTC midnight of each date. */
  starts: number[];
}

export interface Share {
  name: string;
  count: number;
}

export interface Totals {
  requests: number;
  views: number;
  bots: number;
  /** An estimate, from the union of the windows. Missing where the range is too long, and under a filter. */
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
  sources: Share[];
  media: Share[];
  campaigns: Share[];
  kinds: Share[];
  statuses: Share[];
  countries: Share[];
  browsers: Share[];
  devices: Share[];
}

export interface ReportQuery {
  site: string;
  range: Range;
  /** The most pages, missing paths, referrers, sources, media and campaigns. */
  limit: number;
  timeZone?: string;
  filter?: VisitFilter;
}

/** More than there are countries. */
const WHOLE_LISTS = 300;

const plain = (shares: Share[], limit?: number) =>
  shares.flatMap(({ name, count }) => (count > 0 ? { name, count } : [])).slice(0, limit);

function totalsOf({ kinds, visitors }: VisitReport, period: 'count' | 'before'): Totals {
  const ofKind = (kind: string) => kinds.find(({ name }) => name === kind)?.[period] ?? 0;
  return {
    requests: kinds.reduce((sum, kind) => sum + kind[period], 0),
    views: ofKind('view'),
    bots: ofKind('bot'),
    visitors: period === 'count' ? visitors?.total : visitors?.before,
  };
}

/** The report of a site with its requests of all kinds, as it is exported. It only reads. */
export async function trafficReport(
  database: Database,
  { limit, ...query }: ReportQuery,
  now = nowInSeconds(),
): Promise<TrafficReport> {
  const report = await visitReport(database, { ...query, limit: Math.max(limit + 1, WHOLE_LISTS) }, now);
  const { timeZone, period, live, grain, starts, breakdowns } = report;
  const recent = live ? await visitReport(database, { ...query, range: 'hour', limit: 0 }, now) : report;
  const minutes = SECONDS[recent.grain] / SECONDS.minute;
  return {
    timeZone,
    period,
    live,
    totals: totalsOf(report, 'count'),
    before: totalsOf(report, 'before'),
    overTime: {
      grain,
      starts,
      views: report.counts,
      visitors: report.visitors?.steps ?? [],
      requests: report.requests,
    },
    rate: {
      grain: recent.grain,
      starts: recent.starts,
      values: recent.requests.map((count) => count / minutes),
    },
    pages: breakdowns.page.slice(0, limit),
    missing: plain(report.missing, limit),
    referrers: plain(
      breakdowns.referrer.filter(({ name }) => name !== INTERNAL),
      limit,
    ),
    sources: plain(breakdowns.source, limit),
    media: plain(breakdowns.medium, limit),
    campaigns: plain(breakdowns.campaign, limit),
    kinds: plain(report.kinds),
    statuses: plain(report.statuses),
    countries: plain(breakdowns.country),
    browsers: plain(breakdowns.browser),
    devices: plain(breakdowns.device),
  };
}
