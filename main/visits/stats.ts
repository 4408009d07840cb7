import { addDays, isDay, lastDays, type Day } from '../../common/days';
import { RubricError } from '../../common/errors';
import type { VisitField, VisitFilter } from '../../common/visits';
import type { Database } from '../redis/database';
import type { Range } from '../traffic/ranges';
import { listSites } from '../traffic/site-list';
import { readSite } from '../traffic/sites';
import { visitReport } from './report';

export interface StatsQuery {
  /** Without one, the clicks on links. */
  site?: string;
  from?: Day;
  to?: Day;
  timeZone?: string;
  filter?: VisitFilter;
  by?: VisitField | 'day';
  limit?: number;
}

const DEFAULT_LIMIT = 10;

/** A field that these visits do not have would otherwise be answered with nothing, as if nobody had come. */
function checkFields({ site, filter = {}, by }: StatsQuery): void {
  const foreign: string[] = site === undefined ? ['page'] : ['link', 'rule'];
  const field = [...Object.keys(filter), by ?? ''].find((name) => foreign.includes(name));
  if (field)
    throw new RubricError('bad-input', `${site === undefined ? 'A click' : 'A view'} has no ${field}.`);
}

async function expectSite(database: Database, given: string): Promise<void> {
  const { name } = await readSite(database, given);
  const names = (await listSites(database)).map((site) => site.name);
  if (names.includes(name)) return;
  const known = names.length > 0 ? ` These have some: ${names.slice(0, 10).join(', ')}.` : '';
  throw new RubricError('not-found', `No traffic is recorded for ${given}.${known}`);
}

/** A total and one breakdown. A period without a last day ends today, and one without a first is 30 days long. */
export async function readStats(database: Database, query: StatsQuery) {
  checkFields(query);
  const { site, from, to, timeZone, filter, by = site === undefined ? 'link' : 'page', limit } = query;
  const read = (range: Range) =>
    visitReport(database, { site, range, timeZone, filter, limit: limit ?? DEFAULT_LIMIT, byDay: true });
  let range: Range = 'month';
  if (from !== undefined) range = { from, to: to ?? (await read('hour')).period.to };
  else if (to !== undefined) range = isDay(to) ? lastDays(30, to) : { from: to, to };
  const report = await read(range);
  const { total, period, detailedFrom, problems } = report;
  if (site !== undefined && total === 0) await expectSite(database, site);

  const items =
    by === 'day'
      ? report.counts.map((count, at) => ({ name: addDays(period.from, at), count })).slice(0, limit)
      : report.breakdowns[by].map(({ name, count }) => ({ name, count }));
  const isPartial =
    detailedFrom !== undefined && detailedFrom > period.from && Object.keys(filter ?? {}).length > 0;
  const partial = `Days before ${detailedFrom ?? ''} have only totals for each field, so the filter applies in full only from that day.`;
  return {
    total,
    items,
    by,
    period,
    timeZone: report.timeZone,
    detailedFrom,
    notes: isPartial ? [partial, ...problems] : problems,
  };
}

export type Stats = Awaited<ReturnType<typeof readStats>>;
