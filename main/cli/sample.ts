import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { run } from './run';

export function addSampleCommand(program: Command): void {
  program
    .command('sample')
    .description('fill an empty database with a generated example site')
    .action(async (_options, command: Command) => {
      const { loadSampleSite } = await import('../sample/sample-site');
      await run(
        command,
        (database, task) => loadSampleSite(database, undefined, task),
        ({ posts }) => `Made an example site with ${counted(posts, 'post')}, short links and traffic.`,
      );
    });
}
