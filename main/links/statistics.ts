import {
  addDays,
  daysOf,
  isDay,
  lastDays,
  lengthOf,
  periodBefore,
  utcDay,
  type Day,
  type Period,
} from '../../common/days';
import { RubricError } from '../../common/errors';
import type { Database } from '../redis/database';
import { parseScored } from '../redis/scores';
import { topK } from '../redis/top-k';
import { DIRECT } from '../visitors/referrer';
import { readLink, readLinks } from './link';
import { automatedField, DETAIL_DAYS, groupScope, linkScope, type Scope } from './scopes';

const LONGEST_PERIOD = 3660;
const MOST_SHARES = 250;
const MOST_TOP_LINKS = 50;

/** One link, one campaign, or with neither all links. */
export interface StatisticsQuery {
  code?: string;
  campaign?: string;
  period: Partial<Period>;
}

/** A period that names no last day ends today, and one that names no first day is 30 days long. */
export function checkPeriod({ from, to = utcDay(Date.now()) }: Partial<Period>): Period {
  if ([from ?? to, to].some((day) => !isDay(day) || day < '1970'))
    throw new RubricError('bad-input', 'Give a day as YYYY-MM-DD, from 1970 on.');
  const period = from === undefined ? lastDays(30, to) : { from, to };
  if (period.from > period.to) throw new RubricError('bad-input', 'The first day is after the last.');
  if (lengthOf(period) > LONGEST_PERIOD)
    throw new RubricError('bad-input', 'A period can span at most ten years.');
  return period;
}

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** A period's daily totals, and its visitors as one union: who came on two days is one visitor. */
export async function readTotals({ redis }: Database, scope: Scope, period: Period) {
  const all = daysOf(period);
  const counts = await redis.hmget(scope.days, ...all, ...all.map(automatedField));
  const days = all.map((day, at) => ({
    day,
    clicks: Number(counts[at]),
    automated: Number(counts[all.length + at]),
  }));
  const clicked = days.filter(({ clicks }) => clicks > 0).map(({ day }) => day);
  const clicks = sum(days.map((day) => day.clicks));
  const visitors = clicked.length > 0 ? await redis.pfcount(clicked.map(scope.visitors)) : 0;
  // An estimate can overshoot, but there are never more visitors than clicks.
  const totals = {
    clicks,
    visitors: Math.min(visitors, clicks),
    automated: sum(days.map((day) => day.automated)),
  };
  return { days, clicked, totals };
}

function ranked(counts: Map<string, number>, prefix = '') {
  return [...counts]
    .filter(([name, count]) => name.startsWith(prefix) && count > 0)
    .map(([name, count]) => ({ name: name.slice(prefix.length), count }))
    .sort((left, right) => right.count - left.count || (left.name < right.name ? -1 : 1))
    .slice(0, MOST_SHARES);
}

async function readDetails({ redis }: Database, scope: Scope, days: Day[]) {
  const [shares, referrers] = [new Map<string, number>(), new Map<string, number>()];
  const visitors = new Map<Day, number>();
  const add = (counts: Map<string, number>, name: string, count: number) =>
    counts.set(name, (counts.get(name) ?? 0) + count);
  // Both keys are bounded: the one by the lists of countries and browsers, the other by its cap.
  await Promise.all(
    days.map(async (day) => {
      const [fields, hosts, estimate] = await Promise.all([
        redis.hgetall(scope.shares(day)),
        redis.zrevrange(scope.referrers(day), 0, scope.referrersPerDay, 'WITHSCORES'),
        redis.pfcount(scope.visitors(day)),
      ]);
      for (const [field, count] of Object.entries(fields)) add(shares, field, Number(count));
      for (const { member, score } of parseScored(hosts)) add(referrers, member, score);
      visitors.set(day, estimate);
    }),
  );
  const hours = Array.from({ length: 24 }, (_, hour) => shares.get(`hour:${hour}`) ?? 0);
  referrers.set(DIRECT, sum(hours) - sum([...referrers.values()]));
  return {
    visitors,
    hours,
    countries: ranked(shares, 'country:'),
    browsers: ranked(shares, 'browser:'),
    devices: ranked(shares, 'device:'),
    referrers: ranked(referrers),
  };
}

/** The most clicked links of these days that still exist. */
export async function readTopLinks(database: Database, days: Day[], count: number, campaign?: string) {
  const { links } = groupScope(database.keys, campaign);
  const top = await topK(database.redis, {
    sets: days.map((day) => ({ key: links(day), weight: 1 })),
    count,
    combine: 'union',
    filter: async (codes) => (await readLinks(database, codes)).map(Boolean),
  });
  const found = await readLinks(
    database,
    top.map(({ member }) => member),
  );
  return top.flatMap(({ score }, at) => {
    const link = found[at];
    return link ? { code: link.code, title: link.title, url: link.url, clicks: score } : [];
  });
}

export async function readStatistics(database: Database, query: StatisticsQuery) {
  const { code, campaign } = query;
  const period = checkPeriod(query.period);
  const scope = code === undefined ? groupScope(database.keys, campaign) : linkScope(database.keys, code);
  const [now, before] = await Promise.all([
    readTotals(database, scope, period),
    readTotals(database, scope, periodBefore(period)),
  ]);
  const [{ visitors, ...shares }, topLinks] = await Promise.all([
    readDetails(database, scope, now.clicked),
    code === undefined ? readTopLinks(database, now.clicked, MOST_TOP_LINKS, campaign) : [],
  ]);
  return {
    period,
    /** Before this day only the daily totals are left. */
    detailedFrom: addDays(utcDay(Date.now()), 1 - DETAIL_DAYS),
    ...now.totals,
    before: before.totals,
    days: now.days.map((day, at) => ({
      ...day,
      visitors: Math.min(visitors.get(day.day) ?? 0, day.clicks),
      clicksBefore: before.days[at]?.clicks ?? 0,
    })),
    ...shares,
    topLinks,
  };
}

export type Statistics = Awaited<ReturnType<typeof readStatistics>>;

/** A link's two base counters: all its clicks, imported ones too, and an estimate of all its visitors. */
export async function readLifetime(database: Database, code: string) {
  const { visits } = await readLink(database, code);
  return { visits, unique: await database.redis.pfcount(database.keys.linkVisitors(code)) };
}

export const readLinkStatistics = async (database: Database, code: string, period: Partial<Period>) => ({
  code,
  ...(await readLifetime(database, code)),
  ...(await readStatistics(database, { code, period })),
});
