import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import type { Task } from '../../task';
import { WRITE_BATCH } from '../change-articles';
import { ensureImage } from '../media';
import { readArticles } from '../read-articles';
import { openSource } from './open-source';
import type { Remark, Source, SourceArticle } from './source';
import { storeExported } from './store-exported';
import { storeImported } from './store-imported';

export interface ImportReport {
  /** What the sources hold, whether or not it was new. */
  posts: number;
  pages: number;
  comments: number;
  images: number;
  created: number;
  updated: number;
  unchanged: number;
  skipped: Remark[];
  notices: Remark[];
}

/** Long articles go in smaller batches, which bounds memory. */
const BATCH_CHARACTERS = 2_000_000;

/** A batch takes two round trips. With two under way, Redis writes while the next is being read. */
const BATCHES_UNDER_WAY = 2;

type Waiting = { article: SourceArticle; item: string }[];

/** An exported article gets another address only if its own is taken here. */
async function noteMoves(database: Database, restored: Waiting, report: ImportReport): Promise<void> {
  const { redis, keys } = database;
  const urls = await Promise.all(
    restored.map(({ article }) => redis.hget(keys.articleHeader(article.id), 'url')),
  );
  for (const [index, { article, item }] of restored.entries()) {
    if (urls[index] === article.original?.url) continue;
    const reason = 'Another article has its address here, so it has a new one.';
    report.notices.push({ item: `${item}: ${String(urls[index])}`, reason });
  }
}

async function storeBatch(database: Database, batch: Waiting, report: ImportReport): Promise<void> {
  if (batch.length === 0) return;
  const ids = batch.map(({ article }) => article.id);
  // In a first import, one command tells that there is nothing to read.
  const present = await database.redis.exists(ids.map((id) => database.keys.articleHeader(id)));
  const stored = present > 0 ? await readArticles(database, ids) : [];
  const restored: Waiting = [];
  await Promise.all(
    batch.map(async ({ article, item }, index) => {
      try {
        const outcome = await (article.original ? storeExported : storeImported)(
          database,
          article,
          stored[index],
        );
        report[article.fields.kind === 'post' ? 'posts' : 'pages']++;
        report.comments += article.comments?.length ?? 0;
        if (outcome === 'created' && article.original) restored.push({ article, item });
        if (outcome !== 'kept') report[outcome]++;
        else report.skipped.push({ item, reason: 'It has been edited here since, so that text stays.' });
      } catch (error) {
        if (!(error instanceof RubricError && error.code === 'bad-input')) throw error;
        report.skipped.push({ item, reason: error.message });
      }
    }),
  );
  await noteMoves(database, restored, report);
}

/** The one pipeline behind every importer. Each article is written atomically, so a fault leaves none half done. */
export async function importSources(
  database: Database,
  sources: Source[],
  task: Task,
): Promise<ImportReport> {
  const report: ImportReport = {
    posts: 0,
    pages: 0,
    comments: 0,
    images: 0,
    created: 0,
    updated: 0,
    unchanged: 0,
    skipped: [],
    notices: [],
  };
  const waiting: Waiting = [];
  const [seen, images] = [new Set<string>(), new Set<string>()];
  let waitingCharacters = 0;
  const storing: Promise<void>[] = [];
  async function flush() {
    const stored = storeBatch(database, waiting.splice(0), report);
    // It is awaited in its turn, and until then its failure must not count as unhandled.
    stored.catch(() => undefined);
    waitingCharacters = 0;
    if (storing.push(stored) > BATCHES_UNDER_WAY) await storing.shift();
  }

  try {
    for (const [done, source] of sources.entries()) {
      for await (const entry of source) {
        task.signal.throwIfAborted();
        // Copies, because a piece of a string keeps all of it alive, and so in the end the whole file.
        if ('skipped' in entry) report.skipped.push(structuredClone(entry.skipped));
        else if ('notice' in entry) report.notices.push(structuredClone(entry.notice));
        else if ('image' in entry) {
          await ensureImage(database, entry.image.name, () => Promise.resolve(entry.image.bytes));
          report.images = images.add(entry.image.name).size;
        } else if ('read' in entry)
          task.report({
            message: `${counted(seen.size, 'article')} read`,
            fraction: (done + entry.read) / sources.length,
          });
        else if (seen.has(entry.article.id))
          report.skipped.push({ item: entry.item, reason: 'It stands twice in what was given.' });
        else {
          seen.add(entry.article.id);
          waitingCharacters += entry.article.fields.body.length;
          if (waiting.push(entry) === WRITE_BATCH || waitingCharacters > BATCH_CHARACTERS) await flush();
        }
      }
    }
  } catch (error) {
    if (!(error instanceof RubricError && error.code === 'bad-input') || seen.size === 0) throw error;
    throw new RubricError(
      'bad-input',
      `${error.message} The ${counted(seen.size, 'article')} before that came in whole; importing again adds the rest.`,
    );
  } finally {
    await flush();
    await Promise.all(storing);
  }
  return report;
}

export async function importArticles(database: Database, { paths }: { paths: string[] }, task: Task) {
  return importSources(database, await Promise.all(paths.map(openSource)), task);
}
