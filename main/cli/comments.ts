import type { Command } from 'commander';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import type { Verdict } from '../articles/engagement/moderation';
import type { Database } from '../redis/database';
import { wholeNumber } from './options';
import { run } from './run';
import { table } from './text';

const VERDICTS: Record<Verdict, { does: string; done: string; fits: string }> = {
  approve: { does: 'show waiting comments on the site', done: 'Approved', fits: 'waiting comment' },
  unapprove: { does: 'put approved comments back in the queue', done: 'Put back', fits: 'approved comment' },
  reject: { does: 'delete waiting comments', done: 'Rejected', fits: 'waiting comment' },
  delete: { does: 'delete comments, approved or not', done: 'Deleted', fits: 'comment' },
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
          const result = await moderateComments(
            database,
            ids.map((id) => ({ articleId, id })),
            verdict as Verdict,
          );
          if (result.changed > 0) return result;
          throw new RubricError(
            'not-found',
            `That article has no such ${fits}. See: rubric comments --article ${articleId}`,
          );
        }
        await run(command, work, ({ changed }) => `${done} ${counted(changed, 'comment')}.`);
      });
  }
}
