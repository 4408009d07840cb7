import type { Command } from 'commander';
import { byteSize } from '../../common/byte-size';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import { describeOtherDatabases } from '../../common/other-databases';
import type { CheckReport } from '../keyspace/integrity/check';
import { maskSchema } from '../keyspace/masking';
import { maskReport, reportAsMarkdown, serverFacts } from '../keyspace/report';
import { percent, schemaAsMarkdown, summarise } from '../keyspace/schema/markdown';
import type { Schema } from '../keyspace/schema/pattern';
import type { Health } from '../keyspace/server';
import { run } from './run';
import { printable, table } from './text';

function describeSchema(schema: Schema): string {
  if (schema.patterns.length === 0) return summarise(schema);
  const rows = schema.patterns.map(({ pattern, type, count, bytes, expiring }) => [
    count,
    byteSize(bytes).padStart(10),
    percent(expiring, count).padStart(8),
    type,
    pattern,
  ]);
  return `${table(['Keys', 'Memory'.padStart(10), 'Expiring', 'Type', 'Pattern'], rows)}\n\n${summarise(schema)}`;
}

function describeCheck({ findings, repaired, remaining, warnings }: CheckReport): string {
  const lines = findings.flatMap((finding) => [
    `${finding.kind}  ${finding.key}`,
    `  ${finding.message}`,
    ...(finding.repair ? [`  ${finding.repaired ? 'Repaired' : 'Repair'}: ${finding.repair}`] : []),
  ]);
  const summary = [
    repaired > 0 && `${repaired.toLocaleString()} repaired.`,
    `${remaining === 0 ? 'No findings' : counted(remaining, 'finding')}${repaired > 0 ? ' left' : ''}.`,
    findings.length < repaired + remaining &&
      `Only the first ${findings.length.toLocaleString()} are listed.`,
    findings.some((finding) => finding.repair && !finding.repaired) &&
      'Add --repair to make the repairs shown.',
  ];
  lines.push(...warnings.map(({ message }) => `Warning: ${message}`), summary.filter(Boolean).join(' '));
  return lines.map(printable).join('\n');
}

function describeHealth(health: Health): string {
  const warnings = health.warnings.map(({ message }) => `Warning: ${message}`);
  return [table(['Figure', 'Value'], serverFacts(health)), ...warnings].join('\n');
}

function suggestOverwrite(thrown: unknown): never {
  if (!(thrown instanceof RubricError && thrown.code === 'conflict')) throw thrown;
  throw new RubricError(
    'conflict',
    `${thrown.message} Check --redis or REDIS_URL, or replace it with --overwrite.`,
  );
}

export function addKeyspaceCommands(program: Command): void {
  program
    .command('health')
    .description("show the server's version, memory and load, and the settings that could lose its data")
    .action(async (_options: unknown, command: Command) => {
      const { readHealth } = await import('../keyspace/server');
      await run(command, readHealth, describeHealth);
    });

  program
    .command('report')
    .description('print the health, the check and the schema as one Markdown document')
    .action(async (_options: unknown, command: Command) => {
      const [{ readHealth }, { checkIntegrity, scanSchema }] = await Promise.all([
        import('../keyspace/server'),
        import('../keyspace/jobs'),
      ]);
      await run(
        command,
        async (database, task) =>
          maskReport({
            health: await readHealth(database),
            schema: await scanSchema(database, undefined, task),
            check: await checkIntegrity(database, {}, task),
          }),
        reportAsMarkdown,
      );
    });

  program
    .command('schema')
    .description('scan every key, and show the patterns that they form and what each costs')
    .option('--markdown', 'print a document, with fields, pointers and the largest keys')
    .action(async ({ markdown }: { markdown?: true }, command: Command) => {
      const { scanSchema } = await import('../keyspace/schema/scan-schema');
      const { complete } = await run(
        command,
        async (database, task) => maskSchema(await scanSchema(database, undefined, task)),
        markdown ? schemaAsMarkdown : describeSchema,
      );
      if (!complete) process.exitCode = 1;
    });

  program
    .command('check')
    .description("check the data against Rubric's layout and against itself, and show what a repair would do")
    .option('--repair', 'make the repairs')
    .action(async ({ repair }: { repair?: true }, command: Command) => {
      const { checkIntegrity } = await import('../keyspace/integrity/check');
      const { remaining } = await run(
        command,
        (database, task) => checkIntegrity(database, { repair }, task),
        describeCheck,
      );
      if (remaining > 0) process.exitCode = 1;
    });

  program
    .command('backup')
    .description('write every key, with its expiry, to a file')
    .argument('<file>')
    .option(
      '--overwrite',
      'replace the file even if it is a backup of another database, or this one is empty',
    )
    .action(async (file: string, { overwrite }: { overwrite?: true }, command: Command) => {
      const { backUp } = await import('../keyspace/backup/back-up');
      await run(
        command,
        (database, task) => backUp(database, { file, overwrite }, task).catch(suggestOverwrite),
        ({ keys, bytes, otherDatabases }) =>
          `Saved ${counted(keys, 'key')} in ${byteSize(bytes)}. ${describeOtherDatabases(otherDatabases)}`.trim(),
      );
    });

  program
    .command('restore')
    .description('verify a backup, then write its keys')
    .argument('<file>')
    .option('--overwrite', 'replace keys that exist already')
    .option('--dry-run', 'only verify the file and compare it with the database')
    .action(
      async (file: string, { overwrite, dryRun }: { overwrite?: true; dryRun?: true }, command: Command) => {
        const { inspectBackup, restore } = await import('../keyspace/backup/restore');
        if (dryRun) {
          await run(
            command,
            (database, task) => inspectBackup(database, { file }, task),
            ({ keys, existing, expired }) =>
              `The backup is sound. Of its ${counted(keys, 'key')}, the database has ${existing.toLocaleString()} ` +
              `already, and ${counted(expired, 'has', 'have')} expired.`,
          );
          return;
        }
        await run(
          command,
          (database, task) => restore(database, { file, overwrite }, task),
          ({ keys, replaced, expired }) =>
            `Restored ${counted(keys, 'key')}, replacing ${replaced.toLocaleString()}.` +
            (expired > 0 ? ` ${counted(expired, 'key')} had expired.` : ''),
        );
      },
    );
}
