import { z } from 'zod';
import { deleteSite } from '../traffic/site-list';
import { saveSite } from '../traffic/sites';
import { runJob } from './jobs';
import { fileToken, online } from './procedure';
import { listFeeds, startFollowFeed, startSyslogFeed, stopFeed } from './traffic-feeds';
import { dashboardQuery } from './visits';

const site = z.string();
const timeZone = z.string().optional();
const logs = z.object({
  site,
  files: z.array(fileToken).min(1),
  logFormat: z.string().optional(),
  overlap: z.enum(['skip', 'count']).optional(),
  timeZone,
});

export const traffic = {
  saveSite: online
    .input(
      z
        .object({
          timeZone: z.string(),
          keepHours: z.number(),
          keepDays: z.number(),
          budgetMegabytes: z.number(),
          domain: z.string().max(300),
          logFormat: z.string(),
        })
        .partial()
        .extend({ name: site }),
    )
    .handler(({ context, input }) => saveSite(context.database, input)),

  deleteSite: online.input(site).handler(({ context, input }) => deleteSite(context.database, input)),

  export: online
    .input(dashboardQuery.extend({ site, file: fileToken }))
    .handler(async ({ context, input }) => {
      const { exportTraffic } = await import('../traffic/export');
      return exportTraffic(context.database, { ...input, file: context.files.pathOf(input.file) });
    }),

  ingest: online.input(logs).handler(({ context, input, signal }) => {
    const files = input.files.map(context.files.pathOf);
    return runJob(context.database, ['traffic', 'ingestLogs'], { ...input, files }, signal);
  }),

  follow: online
    .input(logs)
    .handler(({ context, input }) =>
      startFollowFeed(context.database, { ...input, files: input.files.map(context.files.pathOf) }),
    ),

  listen: online
    .input(z.object({ site, host: z.string().min(1), port: z.int().min(0).max(65_535), timeZone }))
    .handler(({ context, input }) => startSyslogFeed(context.database, input)),

  feeds: online.handler(({ context }) => listFeeds(context.database)),

  stopFeed: online.input(z.uuid()).handler(({ context, input }) => stopFeed(context.database, input)),
};
