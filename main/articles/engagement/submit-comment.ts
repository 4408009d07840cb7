import { randomBytes } from 'node:crypto';
import { COMMENT_LIMITS } from '../../../common/comment-limits';
import { nowInSeconds } from '../../../common/days';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import expectTypesSource from '../../redis/expect-types.lua?raw';
import { defineScript } from '../../redis/script';
import { pendingMember, serializeComment, type Comment } from '../comments';
import submitSource from './submit-comment.lua?raw';
import { visitorDigests } from './visitor-digest';

const submitScript = defineScript<'saved' | 'gone' | 'closed' | 'too-fast' | 'full'>([
  expectTypesSource,
  submitSource,
]);

export const COMMENT_WINDOW_SECONDS = 600;
const COMMENTS_PER_WINDOW = 5;
const MOST_WAITING = 20_000;

export type Submission = Pick<Comment, 'author' | 'email' | 'text' | 'parent'>;

const tidy = (text: string) =>
  text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();

export function checkSubmission(typed: Submission): Submission {
  const author = tidy(typed.author).replace(/\s+/g, ' ');
  const email = tidy(typed.email);
  const text = tidy(typed.text);
  const fault = [
    !author && 'Give your name.',
    author.length > COMMENT_LIMITS.author && `A name has at most ${COMMENT_LIMITS.author} characters.`,
    (email.length > COMMENT_LIMITS.email || !/^([^\s@]+@[^\s@]+)?$/.test(email)) &&
      'That is not an e-mail address. You can also leave it out.',
    !text && 'Write a comment.',
    text.length > COMMENT_LIMITS.text &&
      `A comment has at most ${COMMENT_LIMITS.text.toLocaleString('en')} characters.`,
  ].find(Boolean);
  if (fault) throw new RubricError('bad-input', fault);
  return { author, email, text, parent: typed.parent };
}

/** Queues a comment for approval. A form that is sent twice makes one. */
export async function submitComment(
  database: Database,
  articleId: string,
  typed: Submission,
  client: string,
) {
  const { redis, keys } = database;
  const submission = checkSubmission(typed);
  const digest = await visitorDigests(database, client);
  const id = randomBytes(8).toString('hex');
  const date = nowInSeconds();
  const json = serializeComment({ id, ...submission, date, approved: false });
  const outcome = await submitScript(redis, {
    keys: [
      keys.articleHeader(articleId),
      keys.articleComments(articleId),
      keys.articlePendingComments(),
      keys.articleCommentAttempts(digest('attempts')),
      keys.articleSent(
        digest('comment', articleId, submission.parent ?? '', submission.author, submission.text),
      ),
    ],
    args: [
      id,
      json,
      date,
      pendingMember(articleId, id),
      COMMENTS_PER_WINDOW,
      COMMENT_WINDOW_SECONDS,
      MOST_WAITING,
    ],
  });
  if (outcome === 'gone') throw new RubricError('not-found', 'This article is no longer here.');
  if (outcome === 'closed') throw new RubricError('conflict', 'Comments are closed.');
  if (outcome === 'too-fast')
    throw new RubricError(
      'rate-limited',
      'You have sent several comments just now. Try again in ten minutes.',
    );
  if (outcome === 'full')
    throw new RubricError('rate-limited', 'Too many comments are waiting for approval. Try again later.');
}
