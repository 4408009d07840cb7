import { Option, type Command } from 'commander';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import { describeLogImport } from '../../common/traffic';
import type { IngestInput, IngestResult } from '../traffic/files/ingest';
import type { Range } from '../traffic/ranges';
import type { ListedSite } from '../traffic/site-list';
import type { Site } from '../traffic/sites';
import { wholeNumber } from './options';
import { run } from './run';
import { addStatsCommand, visitFiltersOf, withVisitFilters, type FilterOptions } from './stats';
import { printable, table } from './text';

interface RangeOptions {
  site: string;
  window: Extract<Range, string>;
  from?: string;
  to?: string;
}

const withRange = (command: Command) =>
  command
    .requiredOption('--site <name>', 'the site')
    .addOption(
      new Option('--window <window>', 'the last hour, 24 hours, 7 days or 30 days')
        .choices(['hour', 'day', 'week', 'month'])
        .default('day')
        .conflicts(['from', 'to']),
    )
    .option('--from <date>', "the first day, as YYYY-MM-DD in the site's time zone")
    .option('--to <date>', 'the last day, which is included');

function rangeFrom({ window, from, to }: RangeOptions): Range {
  if (from === undefined && to === undefined) return window;
  if (from === undefined || to === undefined)
    throw new RubricError('bad-input', 'Give both --from and --to.');
  return { from, to };
}

function describeIngest(result: IngestResult): string {
  const dates = result.period ? `, from ${result.period.from} to ${result.period.to}` : '';
  return [`Read ${counted(result.lines, 'line')}${dates}.`, ...describeLogImport(result)].join('\n');
}

function describeSites(sites: ListedSite[]): string {
  const problems = sites.flatMap(({ name, unreadable }) =>
    unreadable ? `${name} is shown with the default settings. ${unreadable.message}` : [],
  );
  const listing = table(
    ['Site', 'Time zone', 'Hours kept', 'Days kept', 'Latest views', 'Log format'],
    sites.map((site) => [
      site.name,
      site.timeZone,
      site.keepHours,
      site.keepDays,
      site.latest ?? '',
      site.logFormat,
    ]),
  );
  return [listing, ...problems].join('\n');
}

function addIngestCommand(program: Command): void {
  program
    .command('ingest')
    .description('count the requests in access logs, each once however often it is imported')
    .argument('<files...>', 'plain or gzip files, or - for standard input')
    .requiredOption('--site <name>', 'the site that the requests belong to')
    .option('--follow', 'go on counting new lines, across rotation, until interrupted')
    .option('--log-format <format>', 'the nginx log_format of a layout that is not built in')
    .addOption(
      new Option(
        '--overlap <choice>',
        'what to do with lines that may be counted already (default: stop)',
      ).choices(['skip', 'count']),
    )
    .action(async (files: string[], options: Omit<IngestInput, 'files'>, command: Command) => {
      const { ingestLogs } = await import('../traffic/files/ingest');
      const { problems } = await run(
        command,
        (database, task) => ingestLogs(database, { files, ...options }, task),
        describeIngest,
      );
      for (const { file, line, reason } of problems)
        console.error(printable(`${file}, line ${line}: ${reason}`));
    });
}

function addTopCommand(program: Command): void {
  withRange(program.command('top').description('list the most viewed pages'))
    .option('--limit <number>', 'how many pages', wholeNumber(1, 100_000), 10)
    .action(async (options: RangeOptions & { limit: number }, command: Command) => {
      const query = { site: options.site, range: rangeFrom(options), limit: options.limit };
      const { topPages } = await import('../traffic/top-pages');
      await run(
        command,
        async (database) => ({ items: await topPages(database, query) }),
        ({ items }) =>
          items.length === 0
            ? `No page views in this period. "rubric traffic sites" shows each site's latest.`
            : table(
                ['Views', 'Page'],
                items.map(({ path, views }) => [views, path]),
              ),
      );
    });
}

function addSiteCommands(traffic: Command): void {
  traffic
    .command('sites')
    .description('list the sites and their settings')
    .action(async (_options, command: Command) => {
      const { listSites } = await import('../traffic/site-list');
      await run(
        command,
        async (database) => ({ items: await listSites(database) }),
        ({ items }) => (items.length === 0 ? 'No traffic has been recorded yet.' : describeSites(items)),
      );
    });

  traffic
    .command('set')
    .description("change a site's settings")
    .requiredOption('--site <name>', 'the site')
    .option('--time-zone <zone>', 'where its days begin and end, such as Asia/Kolkata')
    .option('--keep-hours <number>', 'how long an hourly window is kept', wholeNumber(1))
    .option('--keep-days <number>', 'how long a daily window is kept', wholeNumber(1))
    .option(
      '--budget-megabytes <number>',
      'the memory past which its oldest days become totals',
      wholeNumber(1),
    )
    .option('--domain <host>', 'its own host, which is left out of the referrers')
    .option('--log-format <format>', 'the nginx log_format of its files and syslog messages')
    .action(async ({ site, ...settings }: Partial<Site> & { site: string }, command: Command) => {
      const { saveSite } = await import('../traffic/sites');
      await run(
        command,
        (database) => saveSite(database, { ...settings, name: site }),
        ({ name, timeZone, keepHours, keepDays }) =>
          `${name} counts days in ${timeZone}, and keeps ${counted(keepHours, 'hour')} and ${counted(keepDays, 'day')}.`,
      );
    });

  traffic
    .command('delete')
    .description("delete a site's counts and settings, and forget which logs were imported")
    .requiredOption('--site <name>', 'the site')
    .requiredOption('--yes', 'confirm: this cannot be undone')
    .action(async ({ site }: { site: string }, command: Command) => {
      const { deleteSite } = await import('../traffic/site-list');
      await run(
        command,
        (database) => deleteSite(database, site).then(() => ({ site })),
        () => `Deleted the traffic of ${site}.`,
      );
    });
}

export function addTrafficCommands(program: Command): void {
  addIngestCommand(program);
  addTopCommand(program);
  addStatsCommand(program);

  const traffic = program.command('traffic').description("manage sites, and export a site's traffic");
  addSiteCommands(traffic);
  withVisitFilters(
    withRange(traffic.command('export').description('write what the traffic screen shows as CSV')),
  )
    .argument('<file>', 'the file to write')
    .action(async (file: string, options: RangeOptions & FilterOptions, command: Command) => {
      const input = { site: options.site, range: rangeFrom(options), file, ...visitFiltersOf(options) };
      const { exportTraffic } = await import('../traffic/export');
      await run(
        command,
        (database) => exportTraffic(database, input),
        ({ rows }) => `Wrote ${counted(rows, 'row')} to ${file}.`,
      );
    });
}
