import { InvalidArgumentError, Option, type Command } from 'commander';
import { counted } from '../../common/counted';
import { VISIT_FIELDS, type VisitField, type VisitFilter } from '../../common/visits';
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

function describeStats({ total, items, by, period, timeZone }: Stats, noun: string): string {
  const summary = `${counted(total, noun)} from ${period.from} to ${period.to} (${timeZone}).`;
  const heading = [`${noun}s`, by].map((word) => word.replace(/^./, (first) => first.toUpperCase()));
  return items.length === 0
    ? summary
    : `${summary}\n\n${table(
        heading,
        items.map(({ name, count }) => [count, name]),
      )}`;
}

export function addStatsCommand(program: Command): void {
  program
    .command('stats')
    .description("count a site's views, or the clicks on links, filtered and broken down by any field")
    .option('--site <name>', "the views of this site's pages")
    .addOption(new Option('--links', 'the clicks on short links').conflicts('site'))
    .option('--from <day>', 'the first day, as YYYY-MM-DD (default: 30 days up to the last)')
    .option('--to <day>', 'the last day, which is included (default: today)')
    .option('--time-zone <zone>', "where days are cut (default: the site's zone)")
    .option('--where <field=value>', 'only the visits with this value; can be repeated', addCondition)
    .addOption(
      new Option('--by <field>', 'the breakdown (default: page or link)').choices([...VISIT_FIELDS, 'day']),
    )
    .option('--limit <number>', 'how many values (default: 10, or every day)', wholeNumber(1, 100_000))
    .action(
      async (
        { links, where, ...options }: StatsQuery & { links?: true; where?: VisitFilter },
        command: Command,
      ) => {
        if (!links && options.site === undefined) command.error('error: give --site NAME or --links');
        const { readStats } = await import('../visits/stats');
        const { notes } = await run(
          command,
          (database) => readStats(database, { ...options, filter: where }),
          (stats) => describeStats(stats, links ? 'click' : 'view'),
        );
        for (const note of notes) console.error(note);
      },
    );
}
