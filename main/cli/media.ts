import type { Command } from 'commander';
import { byteSize } from '../../common/byte-size';
import { counted } from '../../common/counted';
import { matchesMedia } from '../../common/media';
import type { MediaItem } from '../media/library';
import { run } from './run';
import { table } from './text';

const describe = (items: MediaItem[]) =>
  table(
    ['Name', 'Pixels', 'Size', 'Uses', 'File'],
    items.map(({ name, width, height, bytes, usedIn, fileName }) => [
      name,
      width ? `${width}×${String(height)}` : '',
      byteSize(bytes),
      usedIn.length,
      fileName,
    ]),
  );

async function list(options: { search?: string; unused?: true }, command: Command) {
  const { listMedia } = await import('../media/library');
  await run(
    command,
    async (database, task) => {
      const { items } = await listMedia(database, {}, task);
      return { items: items.filter((item) => matchesMedia(item, options)) };
    },
    ({ items }) => describe(items),
  );
}

async function remove(
  names: string[],
  options: { unused?: true; dryRun?: true; yes?: true },
  command: Command,
) {
  const { unused = false, dryRun, yes } = options;
  if (unused === names.length > 0) command.error('error: give either names or --unused');
  if (unused && !dryRun && !yes)
    command.error('error: this cannot be undone; look with --dry-run, then add --yes');
  const { deleteMedia } = await import('../media/library');
  await run(
    command,
    async (database, task) => deleteMedia(database, { names: unused ? undefined : names, dryRun }, task),
    ({ items, deleted }) => (dryRun ? describe(items) : `Deleted ${counted(deleted, 'file')}.`),
  );
}

export function addMediaCommands(program: Command): void {
  const media = program
    .command('media')
    .description('list the stored pictures and downloads, and delete unused ones');
  media
    .command('list', { isDefault: true })
    .description('list the files, newest first, with where each is used')
    .option('--search <text>', "only those with this text in their file name or in an article's title")
    .option('--unused', 'only those that nothing uses')
    .action(list);
  media
    .command('delete [names...]')
    .description('delete files that no article, revision, unsent draft or setting uses')
    .option('--unused', 'delete all of those')
    .option('--dry-run', 'list what would be deleted')
    .option('--yes', 'confirm --unused')
    .action(remove);
}
