import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import type { Task } from '../../task';
import { WRITE_BATCH } from '../change-articles';
import { readArticles } from '../read-articles';
import { openSource } from './open-source';
import type { Remark, Source, SourceArticle } from './source';
import { storeImported } from './store-imported';

export interface ImportReport {
  /** What the sources hold, whether or not it was new. */
  posts: number;
  pages: number;
  comments: number;
  created: number;
  updated: number;
  unchanged: number;
  skipped: Remark[];
  notices: Remark[];
}

type Waiting = { article: SourceArticle; item: string }[];

async function storeBatch(database: Database, batch: Waiting, report: ImportReport): Promise<void> {
  const stored = await readArticles(
    database,
    batch.map(({ article }) => article.id),
  );
  await Promise.all(
    batch.map(async ({ article, item }, index) => {
      try {
        const outcome = await storeImported(database, article, stored[index]);
        report[article.fields.kind === 'post' ? 'posts' : 'pages']++;
        report.comments += article.comments?.length ?? 0;
        if (outcome !== 'kept') report[outcome]++;
        else
          report.skipped.push({
            item,
            reason: 'It has been edited here since it was imported, so that text stays.',
          });
      } catch (error) {
        if (!(error instanceof RubricError && error.code === 'bad-input')) throw error;
        report.skipped.push({ item, reason: error.message });
      }
    }),
  );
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
    created: 0,
    updated: 0,
    unchanged: 0,
    skipped: [],
    notices: [],
  };
  const waiting: Waiting = [];
  const seen = new Set<string>();
  // One batch is with Redis while the next is being read.
  let storing = Promise.resolve();
  async function flush() {
    await storing;
    storing = storeBatch(database, waiting.splice(0), report);
    storing.catch(() => undefined);
  }

  try {
    for (const [done, source] of sources.entries()) {
      for await (const entry of source) {
        task.signal.throwIfAborted();
        if ('skipped' in entry) report.skipped.push(entry.skipped);
        else if ('notice' in entry) report.notices.push(entry.notice);
        else if ('read' in entry)
          task.report({
            message: `${counted(seen.size, 'article')} read`,
            fraction: (done + entry.read) / sources.length,
          });
        else if (seen.has(entry.article.id))
          report.skipped.push({ item: entry.item, reason: 'It stands twice in what was given.' });
        else {
          seen.add(entry.article.id);
          if (waiting.push(entry) === WRITE_BATCH) await flush();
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
    await storing;
  }
  return report;
}

export async function importArticles(database: Database, { paths }: { paths: string[] }, task: Task) {
  return importSources(database, await Promise.all(paths.map(openSource)), task);
}
