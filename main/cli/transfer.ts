import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { groupByReason } from '../../common/remarks';
import type { ImportReport } from '../articles/import/import-articles';
import { run } from './run';
import { printable } from './text';

const ITEMS_NAMED = 5;

function describeRemarks(heading: string, remarks: ImportReport['skipped']): string[] {
  return groupByReason(remarks).flatMap(([reason, items]) => [
    `\n${heading} (${items.length.toLocaleString()}): ${printable(reason)}`,
    ...items.slice(0, ITEMS_NAMED).map((item) => `  ${printable(item)}`),
    ...(items.length > ITEMS_NAMED ? ['  … --json lists them all'] : []),
  ]);
}

function describeImport({
  posts,
  pages,
  comments,
  created,
  updated,
  unchanged,
  skipped,
  notices,
}: ImportReport) {
  return [
    `Read ${counted(posts, 'post')}, ${counted(pages, 'page')} and ${counted(comments, 'comment')}: ${created} created, ${updated} updated, ${unchanged} unchanged.`,
    ...describeRemarks('Note', notices),
    ...describeRemarks('Skipped', skipped),
  ].join('\n');
}

export function addTransferCommands(program: Command): void {
  program
    .command('import')
    .description('import WordPress exports; importing again duplicates nothing')
    .argument('<paths...>')
    .action(async (paths: string[], _options, command: Command) => {
      const { importArticles } = await import('../articles/import/import-articles');
      await run(command, (database, task) => importArticles(database, { paths }, task), describeImport);
    });
}
