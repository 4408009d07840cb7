import { describeSelection } from '../../common/visit-labels';
import type { Selection } from '../../common/visits';
import { writeCsv, type CsvRow } from '../csv';
import type { Database } from '../redis/database';
import { filterOf } from '../visits/dashboard';
import { trafficReport, type ReportQuery, type Share, type TrafficReport } from './report';

const ROWS_PER_RANKING = 1000;

/** One long table, which a spreadsheet can filter or pivot by its first column. */
function rowsOf(report: TrafficReport, selection: Selection): CsvRow[] {
  const { period, timeZone, totals, before, overTime } = report;
  const moments = overTime.starts.map((start) =>
    new Date(start * 1000).toISOString().replace(overTime.grain === 'day' ? /T.*/ : '.000', ''),
  );
  const series = (section: string, values: number[]) =>
    values.map((value, step) => [section, moments[step], value]);
  const shares = (section: string, rows: (Share & { before?: number })[]) =>
    rows.map((row) => [section, row.name, row.count, row.before]);

  const rows: CsvRow[] = [
    ['Section', 'Name', 'Count', 'Period before'],
    ['Period', `${period.from} to ${period.to}, ${timeZone}`],
    ...describeSelection(selection).map((condition) => ['Filter', condition]),
    ['Total', 'Page views', totals.views, before.views],
    ['Total', 'Visitors (estimate)', totals.visitors, before.visitors],
    ['Total', 'Requests', totals.requests, before.requests],
    ...shares('Page', report.pages),
    ...series('Page views', overTime.views),
    ...series('Visitors (estimate)', overTime.visitors),
    ...series('Requests', overTime.requests),
    ...shares('Kind', report.kinds),
    ...shares('Status', report.statuses),
    ...shares('Not found', report.missing),
    ...shares('Source', report.sources),
    ...shares('Medium', report.media),
    ...shares('Campaign', report.campaigns),
    ...shares('Referrer', report.referrers),
    ...shares('Country', report.countries),
    ...shares('Browser', report.browsers),
    ...shares('Device', report.devices),
  ];
  return rows.map(([section, name, count, earlier]) => [section, name, count, earlier]);
}

export async function exportTraffic(
  database: Database,
  { file, ...query }: Omit<ReportQuery, 'limit'> & Selection & { file: string },
): Promise<{ rows: number }> {
  const filter = await filterOf(database, query);
  const rows = rowsOf(await trafficReport(database, { ...query, filter, limit: ROWS_PER_RANKING }), query);
  await writeCsv(file, rows);
  return { rows: rows.length - 1 };
}
