import { z } from 'zod';
import { applyToArticles, WRITE_BATCH } from '../articles/change-articles';
import { deleteArticles } from '../articles/delete-articles';
import { explainQuery } from '../articles/query/explain';
import { hasUnattendedScheduler } from '../articles/scheduler';
import { changeSchema, querySchema } from '../articles/schemas';
import { browseIds, browsePage, browseTags, browseTotal } from '../offline/browse';
import { isEmpty } from '../sample/is-empty';
import { unattended } from '../task';
import { runJob } from './jobs';
import { atDesk, online } from './procedure';

const browsing = z.object({ query: querySchema, search: z.string().max(1000) });
const range = z.object({ offset: z.int().min(0), limit: z.int().min(1).max(1000) });
const ids = z.array(z.string());

/** Lists of articles, and what is done to many at once. */
export const articles = {
  page: atDesk
    .input(browsing.extend(range.shape))
    .handler(({ context, input }) => browsePage(context.desk, input, input)),
  total: atDesk.input(browsing).handler(({ context, input }) => browseTotal(context.desk, input)),
  ids: atDesk.input(browsing).handler(({ context, input }) => browseIds(context.desk, input)),
  tags: atDesk.handler(({ context }) => browseTags(context.desk)),

  explain: online
    .input(querySchema)
    .handler(({ context, input }) => explainQuery(context.database, input, { offset: 0, limit: 20 })),

  savedQueries: atDesk.handler(({ context }) => context.desk.queries.list()),
  saveQuery: atDesk
    .input(
      z.object({
        name: z.string().trim().min(1, 'Give the query a name.').max(100),
        query: querySchema.optional(),
      }),
    )
    .handler(({ context, input }) => context.desk.queries.set(input.name, input.query)),

  /** Articles with drafts change by way of their drafts, as all do while there is no server. */
  change: atDesk.input(z.object({ ids, change: changeSchema })).handler(async function* ({
    context,
    input,
    signal,
  }) {
    const { desk } = context;
    const session = context.session();
    const connected = session.state().status === 'online';
    const direct = new Set(connected ? input.ids.filter((id) => !desk.drafts.get(id)) : []);
    for (const id of input.ids) {
      signal?.throwIfAborted();
      if (!direct.has(id)) await desk.change(id, input.change);
    }
    await desk.sync.send();

    const work = { ids: [...direct], change: input.change };
    if (direct.size > WRITE_BATCH)
      yield* runJob(session.database(), ['articles', 'applyToArticles'], work, signal);
    else if (direct.size > 0) await applyToArticles(session.database(), work, unattended);
    const isWaiting = (id: string) => {
      const { released, sending, conflict } = desk.drafts.get(id) ?? {};
      return !connected || (released ?? sending ?? conflict) !== undefined;
    };
    return { waiting: input.ids.filter(isWaiting).length };
  }),

  deleteForGood: online.input(ids).handler(({ context, input }) => deleteArticles(context.database, input)),

  replaceTag: online
    .input(z.object({ from: z.string(), to: z.string().optional() }))
    .handler(({ context, input, signal }) =>
      runJob(context.database, ['articles', 'replaceTag'], input, signal),
    ),

  hasUnattendedScheduler: online.handler(({ context }) => hasUnattendedScheduler(context.database)),

  isDatabaseEmpty: online.handler(({ context }) => isEmpty(context.database)),

  loadSample: online.handler(({ context, signal }) =>
    runJob(context.database, ['sample', 'loadSampleSite'], undefined, signal),
  ),
};
