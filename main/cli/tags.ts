import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { run } from './run';
import { table } from './text';

export function addTagCommands(program: Command): void {
  const tags = program.command('tags').description('list, rename, merge and delete tags');
  const replace = async (command: Command, from: string, to?: string) => {
    const { replaceTag } = await import('../articles/tags');
    await run(
      command,
      (database, task) => replaceTag(database, { from, to }, task),
      ({ changed }) => `Changed ${counted(changed, 'article')}.`,
    );
  };
  tags
    .command('list', { isDefault: true })
    .description('list the tags with their counts')
    .action(async (_options, command: Command) => {
      const { listTags } = await import('../articles/tags');
      await run(
        command,
        async (database) => ({ items: await listTags(database) }),
        ({ items }) =>
          table(
            ['Published', 'Other', 'Tag'],
            items.map(({ published, other, name }) => [published, other, name]),
          ),
      );
    });
  tags
    .command('rename <from> <to>')
    .description('rename a tag, or merge it into one that exists')
    .action((from: string, to: string, _options, command: Command) => replace(command, from, to));
  tags
    .command('delete <tag>')
    .description('take a tag off every article')
    .action((tag: string, _options, command: Command) => replace(command, tag));
}
