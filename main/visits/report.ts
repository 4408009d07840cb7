import { addDays, daysOf, nowInSeconds, utcDay, type Day, type Period } from '../../common/days';
import { RubricError } from '../../common/errors';
import { checkTimeZone, dayIn } from '../../common/time-zones';
import { VISIT_FIELDS, type VisitField, type VisitFilter } from '../../common/visits';
import { linkSubject } from '../links/subject';
import type { Database } from '../redis/database';
import type { Range } from '../traffic/ranges';
import { siteSubject } from '../traffic/subject';
import type { Grain } from '../traffic/windows';
import { ranked, startCount, type Share } from './count';
import { byHour, stepsOf, utcDaysAround, type Steps } from './steps';
import { nothingKept, startReading, storeOf, type LoadedDay, type VisitStore } from './store';
import type { OutsideTotals, Visitors } from './subject';

export interface VisitQuery {
  /** The views of this site. Without one, the clicks on links. */
  site?: string;
  range: Range;
  /** Where days are cut. The default is the site's zone, and for links that of the blog's site. */
  timeZone?: string;
  filter?: VisitFilter;
  /** The most values of each breakdown. */
  limit?: number;
  /** Under a filter, lists every page of either period, in no order. */
  everyPage?: boolean;
  /** Pages, or codes of links, that each get a series. */
  series?: string[];
  /** Keeps a period of one day as one step. It is otherwise drawn by the hour. */
  byDay?: boolean;
}

export interface VisitReport {
  timeZone: string;
  period: Period;
  /** Whether the range reaches the present. */
  live: boolean;
  /** Views or clicks, in the period and in the one of the same length before it. */
  total: number;
  before: number;
  grain: Grain;
  /** When each step begins, in epoch seconds; for days, the UTC midnight of the date. */
  starts: number[];
  /** Views or clicks in each step, and in the same step of the period before. */
  counts: number[];
  countsBefore: number[];
  /** Requests of every kind in each step. */
  requests: number[];
  /** Views or clicks by the hour of the day, where the steps are days. */
  hours: number[];
  series: Record<string, number[]>;
  breakdowns: Record<VisitField, Share[]>;
  /** Requests by kind and by status. A kind that only the period before has is listed too. */
  kinds: Share[];
  statuses: Share[];
  /** A site's paths that were not found. A filter leaves none. */
  missing: Share[];
  /** Missing under a filter, unless that is one link or one campaign of links. */
  visitors?: Visitors;
  /**
   * Some days before this one have only totals. They count in full without a filter, and under a filter on one field
   * as far as they have that field. Other filters, and the breakdowns of a filter, apply from this day.
   */
  detailedFrom?: Day;
  /** What could not be read and is left out, in sentences. */
  problems: string[];
  /** Only offline: when these figures were read from Redis, in epoch seconds. */
  cachedAt?: number;
}

const DEFAULT_LIMIT = 50;
const MOST_SERIES_POINTS = 10_000_000;

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** A folded day no longer knows its hours in other zones. It counts under its own date, or in its last hour. */
function foldedTotals({ grain, boundaries, windows }: Steps, days: LoadedDay[]): OutsideTotals[] {
  return days.flatMap(({ day, blocks }) => {
    const totals = blocks.flatMap((block) => block.totals ?? []);
    if (totals.length === 0) return [];
    const start = Date.parse(day) / 1000;
    const step =
      grain === 'day'
        ? windows.findIndex((window) => window.start === start)
        : windows.findLastIndex((_, at) => utcDay(1000 * (boundaries[at] ?? 0)) === day);
    return step < 0 ? [] : totals.map((part) => ({ step, totals: part }));
  });
}

function firstDetailedDay({ grain, windows }: Steps, timeZone: string, totals: OutsideTotals[]) {
  const last = windows[totals.reduce((latest, { step }) => Math.max(latest, step), -1)];
  return last && addDays(dayIn(grain === 'day' ? 'UTC' : timeZone, last.start), 1);
}

/** Every figure of a dashboard, from one pass over the rows. It only reads. */
export async function reportFrom(
  store: VisitStore,
  query: VisitQuery,
  now = nowInSeconds(),
): Promise<VisitReport> {
  const { series = [], limit = DEFAULT_LIMIT } = query;
  const conditions = VISIT_FIELDS.flatMap((field) =>
    query.filter?.[field] ? [[field, query.filter[field]]] : [],
  );
  const filter = Object.fromEntries(conditions) as VisitFilter;
  const reads = startReading(store);
  const subject = await (query.site === undefined ? linkSubject(reads) : siteSubject(reads, query.site));
  const timeZone = query.timeZone === undefined ? subject.timeZone : checkTimeZone(query.timeZone);
  let steps = stepsOf(query.range, timeZone, now, subject.mostDays);
  if (series.length * steps.windows.length > MOST_SERIES_POINTS)
    throw new RubricError('bad-input', 'These are too many series for so long a period.');

  const { vocabulary, days } = await reads.readDays(subject.name, subject.collection, utcDaysAround(steps));
  const question = { steps, days, timeZone, filter, series, limit };
  const outside = await subject.readOutsideTotals(question);
  const totals = [...outside, ...foldedTotals(steps, days)];
  const detailedFrom = firstDetailedDay(steps, timeZone, totals);
  const rankings = await subject.readRankings?.(question, outside.length > 0);
  if (steps.windows.length === 2 && totals.length === 0 && !query.byDay) steps = byHour(steps);

  const { period, grain, windows, stepsBefore, boundaries } = steps;
  const count = startCount(vocabulary, { boundaries, stepsBefore, filter, series, rename: subject.rename });
  const problems: string[] = [];
  for (const { day, blocks } of days) {
    const rows = blocks.flatMap((block) => block.rows ?? []);
    if (rows.length > 0) count.addRows(Date.parse(day) / 1000, rows);
    for (const { problem } of blocks)
      if (problem) problems.push(`${problem} Its visits of ${day} are left out.`);
  }
  for (const part of totals) count.addTotals(part.step, part.totals, part);
  const { visits, requests, hours, sharesOf, seriesAt } = count.finish();

  if (!reads.isOnline) {
    const known = new Set(days.map(({ day }) => day));
    const past = daysOf(period).filter((day) => day < utcDay(reads.readAt()));
    if (known.size === 0 || (past.length > 0 && !past.some((day) => known.has(day)))) throw nothingKept();
    if (!past.every((day) => known.has(day)))
      problems.push('Some of these days have not been opened on this computer, and are left out.');
  }
  const breakdowns = Object.fromEntries(VISIT_FIELDS.map((field) => [field, ranked(sharesOf(field), limit)]));
  if (query.everyPage) breakdowns.page = sharesOf('page');
  if (rankings?.pages) breakdowns.page = rankings.pages;
  return {
    timeZone,
    period,
    live: period.to >= dayIn(timeZone, now),
    total: sum(visits.slice(stepsBefore)),
    before: sum(visits.slice(0, stepsBefore)),
    grain,
    starts: windows.slice(stepsBefore).map(({ start }) => start),
    counts: visits.slice(stepsBefore),
    countsBefore: visits.slice(0, stepsBefore),
    requests: requests.slice(stepsBefore),
    hours,
    series: Object.fromEntries(series.map((name, at) => [name, seriesAt(at)])),
    breakdowns: breakdowns as VisitReport['breakdowns'],
    kinds: [...ranked(sharesOf('kind')), ...sharesOf('kind').filter((kind) => kind.count === 0)],
    statuses: ranked(sharesOf('status')),
    missing: rankings?.missing ?? [],
    visitors: await subject.readVisitors(question, { ...steps, visits }),
    detailedFrom,
    problems: [...new Set(problems)],
    cachedAt: reads.isOnline ? undefined : Math.floor(reads.readAt() / 1000),
  };
}

/** The report for a command or a server. The window runs it in a worker, with a cache on disk. */
export const visitReport = (database: Database, query: VisitQuery, now?: number) =>
  reportFrom(storeOf(database), query, now);
