import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import type { Verdict } from '../articles/engagement/moderation';
import type { Database } from '../redis/database';
import { wholeNumber } from './options';
import { run } from './run';
import { printable, table } from './text';

const VERDICTS: Record<Verdict, { does: string; done: string; fits: string }> = {
  approve: { does: 'show waiting comments on the site', done: 'Approved', fits: 'waiting comment' },
  unapprove: { does: 'put approved comments back in the queue', done: 'Put back', fits: 'approved comment' },
  reject: { does: 'delete waiting comments', done: 'Rejected', fits: 'waiting comment' },
  delete: { does: 'delete comments, approved or not', done: 'Deleted', fits: 'comment' },
};

const STATES = {
  approved: 'is approved, and stays public',
  waiting: 'is waiting',
  deleted: 'is not there',
  unreadable: 'cannot be read',
};

async function list(options: { article?: string; offset: number; limit: number }, command: Command) {
  const { listComments } = await import('../articles/engagement/moderation');
  await run(
    command,
    (database) => listComments(database, { ...options, articleId: options.article }),
    ({ total, items }) => {
      const rows = items.map(({ articleId, id, approved, author, text, unreadable }) => [
        articleId,
        id,
        unreadable?.problem ?? (approved ? 'approved' : 'waiting'),
        author,
        unreadable?.message ?? text,
      ]);
      const sum = counted(total, options.article === undefined ? 'waiting comment' : 'comment');
      return rows.length > 0
        ? `${table(['Article', 'Comment', 'State', 'Author', 'Text'], rows)}\n${sum}`
        : sum;
    },
  );
}

export function addCommentCommands(program: Command): void {
  const comments = program.command('comments').description("list and moderate readers' comments");
  comments
    .command('list', { isDefault: true })
    .description('list the comments that wait for approval, newest first')
    .option('--article <id>', "list all of one article's comments instead")
    .option('--limit <number>', 'how many to list', wholeNumber(1, 1000), 50)
    .option('--offset <number>', 'how many to skip', wholeNumber(0), 0)
    .action(list);

  for (const [verdict, { does, done, fits }] of Object.entries(VERDICTS)) {
    comments
      .command(`${verdict} <article> <comments...>`)
      .description(does)
      .action(async (articleId: string, ids: string[], _: unknown, command: Command) => {
        const { moderateComments } = await import('../articles/engagement/moderation');
        async function work(database: Database) {
          const names = [...new Set(ids)].map((id) => ({ articleId, id }));
          const result = await moderateComments(database, names, verdict as Verdict);
          const reasons = result.unchanged
            .map(({ id, state }) => `Comment ${id} ${STATES[state]}.`)
            .join(' ');
          if (result.changed === 0)
            throw new RubricError(
              'not-found',
              `That article has no such ${fits}. ${reasons} See: rubric comments --article ${articleId}`,
            );
          if (reasons) {
            console.error(printable(reasons));
            process.exitCode = 1;
          }
          return result;
        }
        await run(command, work, ({ changed }) => `${done} ${counted(changed, 'comment')}.`);
      });
  }
}
