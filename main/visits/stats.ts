import { addDays, isDay, lastDays, type Day } from '../../common/days';
import { RubricError } from '../../common/errors';
import { fieldsOfVisits, type Selection, type VisitField } from '../../common/visits';
import type { Database } from '../redis/database';
import { listSites } from '../traffic/site-list';
import { readSite } from '../traffic/sites';
import { readDashboard, type Dashboard, type DashboardQuery } from './dashboard';

export interface StatsQuery extends Selection {
  /** Without one, the clicks on links. */
  site?: string;
  from?: Day;
  to?: Day;
  timeZone?: string;
  by?: VisitField | 'day';
  limit?: number;
}

const DEFAULT_LIMIT = 10;

/** A field that these visits do not have would otherwise be answered with nothing, as if nobody had come. */
function checkFields({ site, filter = {}, by }: StatsQuery): void {
  const known: string[] = [...fieldsOfVisits(site), 'day'];
  const field = [...Object.keys(filter), by ?? 'day'].find((name) => !known.includes(name));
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

/** A period without a last day ends today, and one without a first is 30 days long. */
export async function readPeriod(
  database: Database,
  query: StatsQuery & Pick<DashboardQuery, 'byDay' | 'byAddress'>,
) {
  checkFields(query);
  const { site, from, to, timeZone } = query;
  const asked: DashboardQuery = { ...query, range: 'month' };
  const readToday = async () =>
    (await readDashboard(database, { site, timeZone, range: 'hour', limit: 0 })).period.to;
  if (from !== undefined) asked.range = { from, to: to ?? (await readToday()) };
  else if (to !== undefined) asked.range = isDay(to) ? lastDays(30, to) : { from: to, to };
  const dashboard = await readDashboard(database, asked);
  if (site !== undefined && dashboard.total === 0) await expectSite(database, site);
  return { asked, dashboard };
}

function itemsOf({ counts, period, breakdowns }: Dashboard, by: VisitField | 'day') {
  if (by === 'day') return counts.map((count, at) => ({ name: addDays(period.from, at), count }));
  return breakdowns[by].map(({ name, count, title }) => ({
    name,
    count,
    title: by === 'page' ? title : undefined,
  }));
}

/** A total and one breakdown. */
export async function readStats(database: Database, query: StatsQuery) {
  const { by = query.site === undefined ? 'link' : 'page', limit } = query;
  const { dashboard } = await readPeriod(database, {
    ...query,
    limit: limit ?? DEFAULT_LIMIT,
    byDay: true,
    byAddress: true,
  });
  const { total, before, period, timeZone, detailedFrom, notes } = dashboard;
  const items: { name: string; count: number; title?: string }[] = itemsOf(dashboard, by).slice(0, limit);
  return { total, before, items, by, period, timeZone, detailedFrom, notes };
}

export type Stats = Awaited<ReturnType<typeof readStats>>;
