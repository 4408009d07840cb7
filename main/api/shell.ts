import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { blob, fileToken, procedure } from './procedure';

export const shell = {
  events: procedure.handler(async function* ({ context, signal }) {
    const events = context.events.subscribe('window', { signal });
    // The connection may have changed while the page was loading.
    yield { type: 'connection' } as const;
    yield* events;
  }),

  pickFiles: procedure
    .input(
      z.object({
        mode: z.enum(['open', 'open-hidden', 'open-many', 'folder', 'save']),
        title: z.string(),
        name: z.string().optional(),
        extensions: z.array(z.string()).optional(),
      }),
    )
    .handler(({ context, input }) => context.files.pick(input)),

  /** Saves something that the window made, such as a chart's picture. */
  writeFile: procedure
    .input(z.object({ file: fileToken, content: blob }))
    .handler(async ({ context, input }) =>
      writeFileAtomic(context.files.pathOf(input.file), Buffer.from(await input.content.arrayBuffer())),
    ),

  setTheme: procedure
    .input(z.enum(['system', 'light', 'dark']))
    .handler(({ context, input }) => context.setTheme(input)),

  readyToClose: procedure
    .input(z.object({ jobs: z.array(z.string()), edits: z.array(z.string()) }))
    .handler(({ context, input }) => context.readyToClose(input)),
};
