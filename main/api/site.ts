import { z } from 'zod';
import { DEFAULT_PORT } from '../../common/link-address';
import { SETTING_NAMES } from '../../common/site-settings';
import { describeHolder } from '../addresses';
import { hrefOf } from '../articles/public-articles';
import { readEngagement } from '../articles/engagement/read-engagement';
import { fieldsSchema } from '../articles/schemas';
import { readCountedAs, readSiteSettings, saveSiteSettings } from '../site-settings';
import { hostedServer, shownBaseUrl } from '../site/hosted';
import { atDesk, online } from './procedure';

export const site = {
  settings: online.handler(({ context }) => readSiteSettings(context.database)),

  /** Offline, it is the last known. */
  language: atDesk.handler(
    async ({ context: { desk } }) => (await desk.ask(readSiteSettings, desk.siteSettings))?.language ?? 'en',
  ),

  saveSettings: online
    .input(z.partialRecord(z.enum(SETTING_NAMES), z.string().optional()))
    .handler(({ context, input }) => saveSiteSettings(context.database, input)),

  /** The base URL, or until one is set the address of the server on this machine. */
  baseUrl: online.handler(({ context }) => shownBaseUrl(context.database)),

  /** Where a browser finds an article. Until a base URL is set, the window's server shows it, and starts for that. */
  visit: online
    .input(z.object({ id: z.string(), url: z.string() }))
    .handler(async ({ context: { database }, input }) => {
      if (!(await readSiteSettings(database)).baseUrl)
        await hostedServer(database).start({ host: '127.0.0.1', port: 0 });
      return (await shownBaseUrl(database)) + hrefOf(input);
    }),

  /** Why an article cannot have an address, or `null` if it can. */
  addressHolder: online
    .input(z.object({ id: z.string(), address: z.string() }))
    .handler(
      async ({ context, input }) => (await describeHolder(context.database, input.address, input.id)) ?? null,
    ),

  preview: atDesk.input(fieldsSchema).handler(async ({ context, input }) => {
    const { renderPreview } = await import('../site/preview');
    return renderPreview(context.desk, input);
  }),

  /** An article's counts, and the site as whose traffic its views are counted. */
  engagement: online.input(z.object({ id: z.string() })).handler(async ({ context: { database }, input }) => {
    return { ...(await readEngagement(database, input.id)), site: await readCountedAs(database) };
  }),

  server: online.handler(async ({ context }) => ({
    ...(await hostedServer(context.database).status()),
    defaultPort: DEFAULT_PORT,
  })),

  start: online
    .input(
      z.object({
        host: z.enum(['127.0.0.1', '0.0.0.0']),
        port: z.int('Give a port from 0 to 65535.').min(0).max(65_535),
        trustProxy: z.array(z.string()).optional(),
      }),
    )
    .handler(({ context, input }) => hostedServer(context.database).start(input)),

  stop: online.handler(({ context }) => hostedServer(context.database).stop()),
};
