import { hash } from 'node:crypto';
import { COMMENT_LIMITS } from '../../../common/comment-limits';
import { nowInSeconds } from '../../../common/days';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import { readSiteSettings } from '../../site-settings';
import { readStoredComments, serializeComment } from '../comments';
import versionSource from '../version.lua?raw';
import { defineCountingScript, everyShelf } from './counting-script';
import { moderateComments, type CommentName } from './moderation';
import replySource from './reply-as-staff.lua?raw';
import { checkSubmission } from './submit-comment';

const replyScript = defineCountingScript<0 | 1>(versionSource, replySource);

interface StaffReply {
  to: CommentName;
  text: string;
  /** Without one, the reply is signed with the site's title. */
  author?: string;
}

/**
 * Publishes a reply at once, also where comments are closed. A comment that waits is approved first, so that the reply
 * does not stand alone. The reply's id comes from its content, so sending it again makes no second one.
 */
export async function replyAsStaff(database: Database, { to, text, author = '' }: StaffReply) {
  const { redis, keys } = database;
  const { articleId } = to;
  const signature =
    author.trim() || (await readSiteSettings(database)).title.slice(0, COMMENT_LIMITS.author) || 'Editor';
  const submission = checkSubmission({ author: signature, email: '', text });
  const gone = () =>
    new RubricError(
      'not-found',
      `There is no comment ${to.id} on that article. It may just have been deleted.`,
    );

  const [parent] = await readStoredComments(database, articleId, [to.id]);
  if (!parent) throw gone();
  if (parent.unreadable)
    throw new RubricError('bad-input', `${parent.unreadable.message} It cannot be answered.`);
  const { changed } = await moderateComments(database, [to], 'approve');

  const id = hash('sha1', JSON.stringify([to.id, submission])).slice(0, 16);
  const date = Math.max(nowInSeconds(), parent.date);
  const json = serializeComment({ id, ...submission, date, approved: true, parent: to.id, staff: true });
  const written = await replyScript(redis, {
    keys: [keys.articleComments(articleId), keys.articleChanges(), ...everyShelf(keys, 'comments')],
    args: [articleId, to.id, id, json],
  });
  if (!written) throw gone();
  return { articleId, id, approvedParent: changed > 0 };
}
