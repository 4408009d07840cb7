import { z } from 'zod';
import { readRevisions } from '../articles/revisions';
import { fieldsSchema } from '../articles/schemas';
import { atDesk, online } from './procedure';

const byId = z.object({ id: z.string().min(1) });

/** One article in the editor, and the changes that wait to be sent. */
export const drafts = {
  open: atDesk.input(byId).handler(async ({ context, input }) => (await context.desk.open(input.id)) ?? null),
  state: atDesk.input(byId).handler(({ context, input }) => context.desk.state(input.id)),
  behind: atDesk.input(byId).handler(({ context, input }) => context.desk.behind(input.id)),

  edit: atDesk
    .input(
      byId.extend({
        previous: fieldsSchema.nullish(),
        fields: fieldsSchema,
        release: z.boolean(),
        caughtUp: z.boolean(),
      }),
    )
    .handler(({ context, input }) => context.desk.edit(input)),
  revert: atDesk.input(byId).handler(({ context, input }) => context.desk.revert(input.id)),
  discard: atDesk.input(byId).handler(({ context, input }) => context.desk.discard(input.id)),

  conflict: atDesk.input(byId).handler(({ context, input }) => context.desk.conflict(input.id)),
  resolve: atDesk
    .input(byId.extend({ choices: z.array(z.enum(['mine', 'theirs', 'both'])) }))
    .handler(({ context, input }) => context.desk.resolve(input.id, input.choices)),

  revisions: online.input(byId).handler(({ context, input }) => readRevisions(context.database, input.id)),

  outbox: atDesk.handler(async ({ context: { desk } }) => ({
    pending: await desk.outbox(),
    damaged: await desk.drafts.damaged(),
  })),
  discardDamaged: atDesk
    .input(z.string())
    .handler(({ context, input }) => context.desk.drafts.discardDamaged(input)),
};
