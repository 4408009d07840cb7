import type { FastifyError, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { RubricError } from '../../common/errors';
import { readApprovedComment, type Comment } from '../articles/comments';
import { likeArticle } from '../articles/engagement/likes';
import { COMMENT_WINDOW_SECONDS, submitComment } from '../articles/engagement/submit-comment';
import type { Database } from '../redis/database';
import { unlessSilent } from '../redis/silence';
import { htmlAnswer, redirect, type Answer } from './answer';
import { PATIENCE_MS } from './fresh-cache';
import { describeFailure } from './http-errors';
import { commentAgainPage, NOTICES, replyPage } from './theme/comments';
import { messagePage, type SiteContext } from './theme/layout';

const field = z.string().default('');
const formSchema = z.object({
  action: z.enum(['like', 'comment', 'reply']),
  author: field,
  email: field,
  text: field,
  parent: field,
});

/** Answers the like, reply and comment forms, which are posted to their article's own address. */
export async function answerForm(
  database: Database,
  site: SiteContext,
  request: FastifyRequest,
  client: string,
  { id, href }: NonNullable<Answer['article']>,
): Promise<Answer> {
  // Otherwise any page could make its own visitors like and comment here.
  if (request.headers['sec-fetch-site'] === 'cross-site')
    return htmlAnswer(
      messagePage(
        site,
        site.frame.words.failed,
        'Likes and comments are taken only from this site’s own pages.',
      ),
      403,
    );
  const { data: form } = formSchema.safeParse(request.body);
  if (!form) throw new RubricError('bad-input', 'That is neither a like nor a comment.');

  const backTo = (notice: string) => redirect(`${href}#${notice}`, 303);
  if (form.action === 'like') {
    const counted = await unlessSilent(database, PATIENCE_MS.without, () =>
      likeArticle(database, id, client),
    );
    return backTo(counted ? NOTICES.liked : NOTICES.likedBefore);
  }
  const { words } = site.frame;
  let parent: Comment | undefined;
  const giveBack = (status: number, reason: string) =>
    htmlAnswer(commentAgainPage(site, href, { ...form, parent: parent?.id }, reason), status);
  try {
    return await unlessSilent(database, PATIENCE_MS.without, async () => {
      parent = form.parent ? await readApprovedComment(database, id, form.parent) : undefined;
      if (site.frame.comments === 'closed') return giveBack(409, words.commentsClosed);
      if (form.parent && !parent) return giveBack(409, words.parentGone);
      if (form.action === 'reply' && parent) return htmlAnswer(replyPage(site, href, parent));
      await submitComment(database, id, { ...form, parent: parent?.id }, client);
      return backTo(NOTICES.commented);
    });
  } catch (thrown) {
    const { status, message } = describeFailure(thrown as FastifyError, request);
    const reasons: Partial<Record<number, string>> = {
      409: words.commentsClosed,
      429: words.commentLater,
      503: words.commentLater,
    };
    const page = giveBack(status, reasons[status] ?? message);
    if (status === 429) page.headers.push('Retry-After', String(COMMENT_WINDOW_SECONDS));
    return page;
  }
}
