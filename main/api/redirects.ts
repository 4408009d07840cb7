import { z } from 'zod';
import { runJob } from './jobs';
import { fileToken, online } from './procedure';

const manage = () => import('../redirects/manage');

export const redirects = {
  list: online.handler(async ({ context }) => (await manage()).listRedirects(context.database)),

  add: online
    .input(z.object({ from: z.string(), to: z.string() }))
    .handler(async ({ context, input }) =>
      (await import('../site/probe')).addRedirect(context.database, input),
    ),

  delete: online
    .input(z.object({ from: z.string() }))
    .handler(async ({ context, input }) => (await manage()).deleteRedirect(context.database, input)),

  /** From these logs, or without any from the site's own 404s. */
  suggest: online
    .input(z.object({ files: z.array(fileToken) }))
    .handler(({ context, input, signal }) =>
      runJob(
        context.database,
        ['redirects', 'suggestRedirects'],
        { files: input.files.map(context.files.pathOf) },
        signal,
      ),
    ),
};
