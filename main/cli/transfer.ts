import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { describeContents, groupByReason } from '../../common/remarks';
import type { ExportReport } from '../articles/export/export-articles';
import type { ImportReport } from '../articles/import/source';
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

function describeMissing({ missingFiles }: ImportReport): string[] {
  if (missingFiles.length === 0) return [];
  return [
    '\nTo download the files that are missing, import again with --fetch-media and the hosts that you trust:',
    ...missingFiles.map(({ host, files }) =>
      printable(`  --allow-host ${host || 'OLD_SITE'}  (${counted(files, 'file')})`),
    ),
  ];
}

function describeImport(report: ImportReport) {
  const { created, updated, unchanged, notices, skipped } = report;
  return [
    `Read ${describeContents(report)}: ${created} created, ${updated} updated, ${unchanged} unchanged.`,
    ...(report.settings.length > 0 ? [`Took these settings: ${report.settings.join(', ')}.`] : []),
    ...describeRemarks('Note', notices),
    ...describeRemarks('Skipped', skipped),
    ...describeMissing(report),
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

interface ImportFlags {
  restoreDeleted?: true;
  fetchMedia?: true;
  allowHost?: string[];
}

export function addTransferCommands(program: Command): void {
  program
    .command('import')
    .description(
      'import from WordPress, Ghost, Markdown or a Rubric export; importing again duplicates nothing',
    )
    .argument('<paths...>', 'export files, and folders of a site or an export')
    .option('--restore-deleted', 'also bring back articles that were deleted for good here')
    .option('--fetch-media', 'download the files that are missing, from the hosts given with --allow-host')
    .option(
      '--allow-host <host>',
      'a host that --fetch-media may contact; give it once for each, the old site first',
      (host: string, earlier: string[] | undefined) => [...(earlier ?? []), host],
    )
    .action(
      async (paths: string[], { restoreDeleted, fetchMedia, allowHost }: ImportFlags, command: Command) => {
        if (Boolean(fetchMedia) !== Boolean(allowHost))
          command.error(
            'error: give --fetch-media and --allow-host together; an import without them lists the hosts',
          );
        await collectSooner();
        const { importArticles } = await import('../articles/import/import-articles');
        await run(
          command,
          (database, task) => importArticles(database, { paths, restoreDeleted, fetchFrom: allowHost }, task),
          describeImport,
        );
      },
    );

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
