import { z } from 'zod';
import { VISIT_FIELDS } from '../../common/visits';
import { listAuthors } from '../visits/article-pages';
import { fileToken, online, procedure } from './procedure';

/** What a dashboard is narrowed to, and where its days are cut. */
export const visitView = z.object({
  timeZone: z.string().optional(),
  filter: z.partialRecord(z.enum(VISIT_FIELDS), z.array(z.string())).optional(),
  tags: z.string().optional(),
  author: z.string().optional(),
  article: z.object({ id: z.string(), title: z.string() }).optional(),
});

export const dashboardQuery = visitView.extend({
  site: z.string().optional(),
  range: z.union([
    z.enum(['hour', 'day', 'today', 'week', 'month', 'quarter', 'year']),
    z.object({ from: z.string(), to: z.string() }),
  ]),
  limit: z.int().min(0).max(1000).optional(),
  byAddress: z.boolean().optional(),
});

/** It works with or without Redis, and has the worker as `context.worker`. */
const withReports = procedure.use(async ({ context, next }) => {
  await context.session().attempted;
  return next({ context: { worker: context.reports() } });
});

export const visits = {
  dashboard: withReports
    .input(dashboardQuery)
    .handler(({ context, input }) => context.worker.ask('dashboard', input)),

  performance: withReports
    .input(z.object({ id: z.string() }))
    .handler(({ context, input }) => context.worker.ask('performance', input)),

  sites: withReports.handler(({ context }) => context.worker.ask('sites', undefined)),

  authors: online.handler(({ context }) => listAuthors(context.database)),

  saveReport: withReports
    .input(dashboardQuery.extend({ file: fileToken }))
    .handler(async ({ context, input: { file, ...query } }) => {
      const { writeVisitReport } = await import('../site/visit-report/page');
      await writeVisitReport(context.files.pathOf(file), query, await context.worker.ask('dashboard', query));
    }),
};
