import type { Command } from 'commander';
import { describeContents, groupByReason } from '../../common/remarks';
import type { ExportReport } from '../articles/export/export-articles';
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

function describeImport(report: ImportReport) {
  const { created, updated, unchanged, notices, skipped } = report;
  return [
    `Read ${describeContents(report)}: ${created} created, ${updated} updated, ${unchanged} unchanged.`,
    ...describeRemarks('Note', notices),
    ...describeRemarks('Skipped', skipped),
    ...(report.deleted > 0 ? ['\nTo bring back what was deleted, import again with --restore-deleted.'] : []),
  ].join('\n');
}

const describeExport = (report: ExportReport) =>
  [
    `Exported ${describeContents(report)} to ${printable(report.folder)}.`,
    ...describeRemarks('Note', report.notices),
  ].join('\n');

/**
 * A transfer makes much garbage and keeps little. Left to itself, V8 lets the heap grow to four times what is kept
 * before it collects, so the few bytes held for each article would count four times over.
 */
async function collectSooner() {
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=75');
}

export function addTransferCommands(program: Command): void {
  program
    .command('import')
    .description(
      'import from WordPress, Ghost, Markdown or a Rubric export; importing again duplicates nothing',
    )
    .argument('<paths...>', 'export files, and folders of a site or an export')
    .option('--restore-deleted', 'also bring back articles that were deleted for good here')
    .action(async (paths: string[], { restoreDeleted }: { restoreDeleted?: boolean }, command: Command) => {
      await collectSooner();
      const { importArticles } = await import('../articles/import/import-articles');
      await run(
        command,
        (database, task) => importArticles(database, { paths, restoreDeleted }, task),
        describeImport,
      );
    });

  program
    .command('export')
    .description('write every article, comment and image as files that import reads back')
    .argument('<dir>', 'a new or empty folder')
    .action(async (folder: string, _options, command: Command) => {
      await collectSooner();
      const { exportArticles } = await import('../articles/export/export-articles');
      await run(command, (database, task) => exportArticles(database, { folder }, task), describeExport);
    });
}
