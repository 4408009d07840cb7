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
      const rows = items.map(({ articleId, id, approved, author, text, parent, staff, unreadable }) => [
        articleId,
        id,
        unreadable?.problem ?? (approved ? 'approved' : 'waiting'),
        staff ? `${author} (staff)` : author,
        parent ?? '',
        unreadable?.message ?? text,
      ]);
      const sum = counted(total, options.article === undefined ? 'waiting comment' : 'comment');
      return rows.length > 0
        ? `${table(['Article', 'Comment', 'State', 'Author', 'Answers', 'Text'], rows)}\n${sum}`
        : sum;
    },
  );
}

export function addCommentCommands(program: Command): void {
  const comments = program.command('comments').description("list, moderate and answer readers' comments");
  comments
    .command('list', { isDefault: true })
    .description('list the comments that wait for approval, newest first')
    .option('--article <id>', "list all of one article's comments instead")
    .option('--limit <number>', 'how many to list', wholeNumber(1, 1000), 50)
    .option('--offset <number>', 'how many to skip', wholeNumber(0), 0)
    .action(list);

  comments
    .command('reply <article> <comment> <text...>')
    .description('answer a comment as staff, and approve it if it waits')
    .option('--author <name>', "how the reply is signed; by default with the site's title")
    .action(
      async (
        articleId: string,
        id: string,
        words: string[],
        { author }: { author?: string },
        command: Command,
      ) => {
        const { replyAsStaff } = await import('../articles/engagement/reply-as-staff');
        await run(
          command,
          (database) => replyAsStaff(database, { to: { articleId, id }, text: words.join(' '), author }),
          (reply) =>
            `${reply.approvedParent ? 'Approved the comment, and added' : 'Added'} the reply ${reply.id}.`,
        );
      },
    );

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
