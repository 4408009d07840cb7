import { InvalidArgumentError, Option, type Command } from 'commander';
import { counted } from '../../common/counted';
import { VISIT_FIELDS, type Selection, type VisitField, type VisitFilter } from '../../common/visits';
import type { Database } from '../redis/database';
import type { Stats, StatsQuery } from '../visits/stats';
import { wholeNumber } from './options';
import { run } from './run';
import { table } from './text';

const isField = (name: string): name is VisitField => (VISIT_FIELDS as readonly string[]).includes(name);

/** Two values of one field let either pass. */
function addCondition(text: string, filter: VisitFilter = {}): VisitFilter {
  const [, field = '', value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!isField(field))
    throw new InvalidArgumentError(
      `Give FIELD=VALUE, where the field is one of: ${VISIT_FIELDS.join(', ')}.`,
    );
  return { ...filter, [field]: [...(filter[field] ?? []), value] };
}

export interface FilterOptions {
  timeZone?: string;
  where?: VisitFilter;
  tags?: string;
  author?: string;
}

/** The options that every command which reads visits has. */
export const withVisitFilters = (command: Command, defaultZone = "the site's zone") =>
  command
    .option('--time-zone <zone>', `where days are cut (default: ${defaultZone})`)
    .option('--where <field=value>', 'only the visits with this value; can be repeated', addCondition)
    .option('--tags <expression>', 'only the visits to articles that match, such as "food AND NOT recipes"')
    .option('--author <name>', 'only the visits to articles by this author');

export function visitFiltersOf({
  timeZone,
  where,
  tags,
  author,
}: FilterOptions): Selection & { timeZone?: string } {
  return { timeZone, filter: where, tags, author };
}

function describeStats({ total, items, by, period, timeZone }: Stats, noun: string): string {
  const summary = `${counted(total, noun)} from ${period.from} to ${period.to} (${timeZone}).`;
  if (items.length === 0) return summary;
  const hasTitles = items.some(({ title }) => title);
  const words = hasTitles ? [`${noun}s`, by, 'title'] : [`${noun}s`, by];
  const heading = words.map((word) => word.replace(/^./, (first) => first.toUpperCase()));
  const rows = items.map(({ name, count, title = '' }) => (hasTitles ? [count, name, title] : [count, name]));
  return `${summary}\n\n${table(heading, rows)}`;
}

async function answer(database: Database, query: StatsQuery, reportFile?: string): Promise<Stats> {
  const { readPeriod, readStats } = await import('../visits/stats');
  if (reportFile !== undefined) {
    const { writeVisitReport } = await import('../site/visit-report/page');
    const { asked, dashboard } = await readPeriod(database, { ...query, limit: undefined });
    await writeVisitReport(reportFile, asked, dashboard);
  }
  return readStats(database, query);
}

export function addStatsCommand(program: Command): void {
  const stats = program
    .command('stats')
    .description("count a site's views, or the clicks on links, filtered and broken down by any field")
    .option('--site <name>', "the views of this site's pages")
    .addOption(new Option('--links', 'the clicks on short links').conflicts('site'))
    .option('--from <day>', 'the first day, as YYYY-MM-DD (default: 30 days up to the last)')
    .option('--to <day>', 'the last day, which is included (default: today)');
  withVisitFilters(stats)
    .addOption(
      new Option('--by <field>', 'the breakdown (default: page or link)').choices([...VISIT_FIELDS, 'day']),
    )
    .option('--limit <number>', 'how many values (default: 10, or every day)', wholeNumber(1, 100_000))
    .option('--report <file>', 'also write every breakdown as one HTML page, ready to print')
    .action(
      async (options: StatsQuery & FilterOptions & { links?: true; report?: string }, command: Command) => {
        if (!options.links && options.site === undefined) command.error('error: give --site NAME or --links');
        const { notes } = await run(
          command,
          (database) => answer(database, { ...options, ...visitFiltersOf(options) }, options.report),
          (result) => describeStats(result, options.links ? 'click' : 'view'),
        );
        for (const note of notes) console.error(note);
      },
    );
}
