import { addDays, isDay, lastDays, lengthOf, nowInSeconds, utcDay, type Period } from '../../common/days';
import { RubricError } from '../../common/errors';
import { checkTimeZone, dayIn } from '../../common/time-zones';
import type { Selection } from '../../common/visits';
import type { Database } from '../redis/database';
import type { Share } from '../visits/count';
import { filterOf } from '../visits/dashboard';
import { visitReport, type VisitReport } from '../visits/report';
import { readLink, readLinks } from './link';
import { LONGEST_PERIOD, VISITOR_DAYS } from './scopes';

const MOST_SHARES = 250;
const MOST_TOP_LINKS = 50;

/** One link, one campaign, or with neither all links. */
export interface StatisticsQuery extends Selection {
  code?: string;
  campaign?: string;
  period: Partial<Period>;
  /** UTC unless given. */
  timeZone?: string;
}

/** A period that names no last day ends today, and one that names no first day is 30 days long. */
export function checkPeriod({ from, to }: Partial<Period>, timeZone = 'UTC'): Period {
  const last = to ?? dayIn(timeZone, nowInSeconds());
  if ([from ?? last, last].some((day) => !isDay(day) || day < '1970'))
    throw new RubricError('bad-input', 'Give a day as YYYY-MM-DD, from 1970 on.');
  const period = from === undefined ? lastDays(30, last) : { from, to: last };
  if (period.from > period.to) throw new RubricError('bad-input', 'The first day is after the last.');
  if (lengthOf(period) > LONGEST_PERIOD)
    throw new RubricError('bad-input', 'A period can span at most ten years.');
  return period;
}

/** The most clicked links that still exist. */
async function withDetails(database: Database, shares: Share[], count: number) {
  const links = await readLinks(
    database,
    shares.map(({ name }) => name),
  );
  const existing = shares.flatMap(({ count: clicks }, at) => {
    const link = links[at];
    return link ? { code: link.code, title: link.title, url: link.url, clicks } : [];
  });
  return existing.slice(0, count);
}

const plain = (shares: Share[]) => shares.map(({ name, count }) => ({ name, count }));

const automatedIn = ({ kinds }: VisitReport) => kinds.find(({ name }) => name === 'automated');

/** The report of links as `rubric links stats` and the HTTP API give it. */
export async function readStatistics(database: Database, query: StatisticsQuery) {
  const { code, campaign } = query;
  const timeZone = checkTimeZone(query.timeZone ?? 'UTC');
  const period = checkPeriod(query.period, timeZone);
  const given = { ...query.filter };
  if (code !== undefined) given.link = [code];
  else if (campaign) given.campaign = [...(given.campaign ?? []), campaign.trim()];
  const filter = await filterOf(database, { ...query, filter: given });
  const report = await visitReport(database, {
    range: period,
    timeZone,
    filter,
    limit: MOST_SHARES,
    byDay: true,
  });
  const { breakdowns, visitors } = report;
  const visitorsFrom = addDays(utcDay(Date.now()), 1 - VISITOR_DAYS);
  return {
    period,
    timeZone,
    /** Before this day there are no estimates of visitors. */
    detailedFrom: visitorsFrom,
    clicks: report.total,
    /** Estimates are `null` under a filter that is not one link or one campaign. */
    visitors: visitors ? (visitors.total ?? 0) : null,
    automated: automatedIn(report)?.count ?? 0,
    before: {
      clicks: report.before,
      visitors: visitors ? (visitors.before ?? 0) : null,
      automated: automatedIn(report)?.before ?? 0,
    },
    days: report.counts.map((clicks, at) => ({
      day: addDays(period.from, at),
      clicks,
      automated: (report.requests[at] ?? 0) - clicks,
      visitors: visitors ? (visitors.steps[at] ?? 0) : null,
      clicksBefore: report.countsBefore[at] ?? 0,
    })),
    hours: report.hours,
    countries: plain(breakdowns.country),
    browsers: plain(breakdowns.browser),
    devices: plain(breakdowns.device),
    referrers: plain(breakdowns.referrer),
    sources: plain(breakdowns.source),
    media: plain(breakdowns.medium),
    campaigns: plain(breakdowns.campaign),
    rules: plain(breakdowns.rule),
    topLinks: code === undefined ? await withDetails(database, breakdowns.link, MOST_TOP_LINKS) : [],
  };
}

export type Statistics = Awaited<ReturnType<typeof readStatistics>>;

/** A link's two base counters: all its clicks, imported ones too, and an estimate of all its visitors. */
export async function readLifetime(database: Database, code: string) {
  const { visits } = await readLink(database, code);
  return { visits, unique: await database.redis.pfcount(database.keys.linkVisitors(code)) };
}

export const readLinkStatistics = async (
  database: Database,
  code: string,
  period: Partial<Period>,
  options: Selection & { timeZone?: string } = {},
) => ({
  code,
  ...(await readLifetime(database, code)),
  ...(await readStatistics(database, { ...options, code, period })),
});
