import { z } from 'zod';
import {
  listComments,
  listDiscussed,
  listWaiting,
  moderateComments,
  VERDICTS,
} from '../articles/engagement/moderation';
import { replyAsStaff } from '../articles/engagement/reply-as-staff';
import { online } from './procedure';

const limit = z.int().min(1).max(1000);
const commentName = z.object({ articleId: z.string(), id: z.string() });

export const comments = {
  /** Without an article: how many comments wait for approval, and a page of them. */
  list: online
    .input(z.object({ articleId: z.string().optional(), offset: z.int().min(0).default(0), limit }))
    .handler(({ context, input }) => listComments(context.database, input)),

  discussed: online
    .input(z.object({ limit }))
    .handler(({ context, input }) => listDiscussed(context.database, input.limit)),

  waiting: online.handler(({ context }) => listWaiting(context.database)),

  reply: online
    .input(z.object({ to: commentName, text: z.string(), author: z.string() }))
    .handler(({ context, input }) => replyAsStaff(context.database, input)),

  moderate: online
    .input(
      z.object({
        comments: z.array(commentName),
        verdict: z.enum(VERDICTS),
      }),
    )
    .handler(({ context, input }) => moderateComments(context.database, input.comments, input.verdict)),
};
