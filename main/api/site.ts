import { z } from 'zod';
import { DEFAULT_PORT, readSiteSettings, saveSiteSettings } from '../site-settings';
import { hostedServer, shownBaseUrl } from '../site/hosted';
import { online } from './procedure';

export const site = {
  settings: online.handler(({ context }) => readSiteSettings(context.database)),

  saveSettings: online
    .input(z.object({ title: z.string(), description: z.string(), baseUrl: z.string() }).partial())
    .handler(({ context, input }) => saveSiteSettings(context.database, input)),

  /** The base URL, or until one is set the address of the server on this machine. */
  baseUrl: online.handler(({ context }) => shownBaseUrl(context.database)),

  server: online.handler(async ({ context }) => ({
    ...(await hostedServer(context.database).status()),
    defaultPort: DEFAULT_PORT,
  })),

  start: online
    .input(
      z.object({
        host: z.enum(['127.0.0.1', '0.0.0.0']),
        port: z.int('Give a port from 0 to 65535.').min(0).max(65_535),
        trustProxy: z.array(z.string()),
      }),
    )
    .handler(({ context, input }) => hostedServer(context.database).start(input)),

  stop: online.handler(({ context }) => hostedServer(context.database).stop()),
};
