import { z } from 'zod';
import { shortUrl } from '../../common/link-address';
import { findUser } from '../accounts/directory';
import { catalogueOf } from '../links/catalogue';
import { changeLink, deleteLinks } from '../links/change';
import { createLink } from '../links/create';
import { editableLink } from '../links/details';
import { readLink, withStatus } from '../links/link';
import { findLinks, LINK_ORDERS, listCampaigns, listLinks } from '../links/list';
import { findOwner } from '../links/owners';
import { readLifetime, readStatistics } from '../links/statistics';
import type { Database } from '../redis/database';
import { shownBaseUrl } from '../site/hosted';
import { unattended } from '../task';
import { runJob } from './jobs';
import { fileToken, online } from './procedure';
import { visitView } from './visits';

const qrFormat = z.enum(['svg', 'png']);
const byCode = z.object({ code: z.string() });
const period = z.object({ from: z.string(), to: z.string() });
const view = z
  .object({ search: z.string(), campaign: z.string(), owner: z.string(), sort: z.enum(LINK_ORDERS) })
  .partial();
/** The owner is an e-mail address, or empty for nobody. */
const fields = editableLink.extend({ owner: z.string().optional() });

/** A job writes on a connection of its own, which this one's catalogue knows nothing of. */
async function* thenRescan<Update, Result>(database: Database, job: AsyncGenerator<Update, Result>) {
  try {
    return yield* job;
  } finally {
    catalogueOf(database).discard();
  }
}

export const links = {
  list: online
    .input(view.extend({ offset: z.int().min(0), limit: z.int().min(0).max(1000) }))
    .handler(({ context, input }) => listLinks(context.database, input)),

  campaigns: online.handler(({ context }) => listCampaigns(context.database)),

  read: online.input(byCode).handler(async ({ context: { database }, input: { code } }) => {
    const [link, owner, lifetime] = await Promise.all([
      readLink(database, code),
      findOwner(database, code),
      readLifetime(database, code),
    ]);
    return { ...(await withStatus(database, link)), owner: owner?.email ?? null, ...lifetime };
  }),

  create: online
    .input(fields.extend({ url: z.string(), code: z.string().optional() }))
    .handler(async ({ context: { database }, input }) =>
      createLink(database, {
        ...input,
        owner: input.owner ? await findUser(database, input.owner) : undefined,
      }),
    ),

  change: online.input(fields.extend(byCode.shape)).handler(async ({ context: { database }, input }) => {
    const owner = input.owner ? await findUser(database, input.owner) : input.owner === '' ? null : undefined;
    return changeLink(database, input.code, { ...input, owner });
  }),

  remove: online
    .input(byCode)
    .handler(({ context, input }) => deleteLinks(context.database, { codes: [input.code] }, unattended)),

  /** Deletes what a filtered list shows. */
  removeAll: online.input(view).handler(async ({ context: { database }, input, signal }) => {
    const codes = (await findLinks(database, input)).map(({ code }) => code);
    return thenRescan(database, runJob(database, ['links', 'deleteLinks'], { codes }, signal));
  }),

  qr: online.input(byCode.extend({ format: qrFormat })).handler(async ({ context, input }) => {
    const { drawQr } = await import('../links/qr');
    const picture = drawQr(shortUrl(await shownBaseUrl(context.database), input.code), input.format);
    return Buffer.from(picture).toString('base64');
  }),

  exportQrCodes: online
    .input(view.extend({ folder: fileToken, format: qrFormat }))
    .handler(async ({ context: { database, files }, input, signal }) => {
      const request = { ...input, folder: files.pathOf(input.folder), baseUrl: await shownBaseUrl(database) };
      return runJob(database, ['links', 'exportQrCodes'], request, signal);
    }),

  exportStatistics: online
    .input(visitView.extend({ period, file: fileToken }))
    .handler(async ({ context, input }) => {
      const { exportStatistics } = await import('../links/csv-export');
      await exportStatistics(
        context.files.pathOf(input.file),
        await readStatistics(context.database, input),
        input,
      );
    }),

  exportCsv: online
    .input(view.extend({ file: fileToken, period: period.optional(), clicks: visitView.optional() }))
    .handler(async ({ context: { database, files }, input, signal }) => {
      const request = { ...input, file: files.pathOf(input.file), baseUrl: await shownBaseUrl(database) };
      return runJob(database, ['links', 'exportLinks'], request, signal);
    }),

  importCsv: online
    .input(
      z.object({
        file: fileToken,
        campaign: z.string().optional(),
        owner: z.string().optional(),
        dates: z.enum(['day-first', 'month-first']).optional(),
      }),
    )
    .handler(({ context: { database, files }, input, signal }) =>
      thenRescan(
        database,
        runJob(database, ['links', 'importLinks'], { ...input, file: files.pathOf(input.file) }, signal),
      ),
    ),
};
