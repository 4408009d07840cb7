import { z } from 'zod';
import { VISIT_FIELDS } from '../../common/visits';
import { procedure } from './procedure';

export const range = z.union([
  z.enum(['hour', 'day', 'week', 'month']),
  z.object({ from: z.string(), to: z.string() }),
]);

export const visitFilter = z.partialRecord(z.enum(VISIT_FIELDS), z.array(z.string()).optional());

export const visitQuery = z.object({
  site: z.string().optional(),
  range,
  timeZone: z.string().optional(),
  filter: visitFilter.optional(),
  limit: z.int().min(0).max(1000).optional(),
  series: z.array(z.string()).optional(),
  byDay: z.boolean().optional(),
});

/** It works with or without Redis, and has the worker as `context.worker`. */
export const withReports = procedure.use(async ({ context, next }) => {
  await context.session().attempted;
  return next({ context: { worker: context.reports() } });
});

export const visits = {
  report: withReports.input(visitQuery).handler(({ context, input }) => context.worker.report(input)),

  /** Offline, the sites as they were last listed. */
  sites: withReports.handler(({ context }) => context.worker.sites()),
};
