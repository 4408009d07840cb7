import type { Database } from '../redis/database';
import { visitReport } from '../visits/report';
import type { Range } from './ranges';
import type { Grain } from './windows';

/** The horizontal axis of a chart. */
export interface Axis {
  grain: Grain;
  /** Epoch seconds; for days, the UTC midnight of each date. */
  starts: number[];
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
  { site, path, range }: { site: string; path: string; range: Range },
  now?: number,
): Promise<PageSeries> {
  const report = await visitReport(database, { site, range, filter: { page: [path] }, limit: 0 }, now);
  const { grain, starts, timeZone, counts, total, before } = report;
  return { grain, starts, timeZone, views: counts, total, before };
}
