import { fieldsOf } from '../../../common/article';
import { batchesBySize } from '../../../common/batches';
import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import { prepareFile } from '../../media/prepare';
import { ensureMedia } from '../../media/store';
import { redisNow } from '../../redis/clock';
import type { Database } from '../../redis/database';
import type { Task } from '../../task';
import { WRITE_BATCH } from '../change-articles';
import { checkFields } from '../check-fields';
import { moderateComments } from '../engagement/moderation';
import { readArticle, readArticles, type StoredArticle } from '../read-articles';
import { writeArticle } from '../write-article';
import { addressNotices } from './address-notices';
import { evictionGuard } from './eviction-guard';
import { reasonOf, refuse } from './item-faults';
import { openSource } from './open-source';
import type { Remark, Source, SourceArticle, SourceImage } from './source';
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
  /** Those of the skipped articles that were deleted for good here. */
  deleted: number;
  skipped: Remark[];
  notices: Remark[];
}

export interface ImportOptions {
  restoreDeleted?: boolean;
}

const MOST_REMARKS = 250_000;

/** Long articles go in smaller batches, which bounds memory. */
const BATCH_CHARACTERS = 2_000_000;

/** A batch takes two round trips. With two under way, Redis writes while the next is being read. */
const BATCHES_UNDER_WAY = 2;

type Waiting = { article: SourceArticle; item: string }[];

/** A server that evicts keys can lose a body and keep its header. The source gives it back. */
async function withItsBody(database: Database, source: SourceArticle, stored: StoredArticle | undefined) {
  const isLost =
    stored?.body === '' && source.fields.body !== '' && !(await database.redis.exists(stored.contentKey));
  if (!isLost) return stored;
  const { status, body } = checkFields(source.fields);
  const fields = {
    ...fieldsOf(stored),
    body,
    status: status === 'draft' && stored.status !== 'trash' ? status : stored.status,
  };
  await writeArticle(database, { id: source.id, before: stored, fields, editor: 'Import' });
  return readArticle(database, source.id);
}

async function storeBatch(
  database: Database,
  batch: Waiting,
  report: ImportReport,
  { restoreDeleted }: ImportOptions,
): Promise<void> {
  const { redis, keys } = database;
  const ids = batch.map(({ article }) => article.id);
  // In a first import, one command tells that there is nothing to read.
  const [present, lastChanges] = await Promise.all([
    redis.exists(ids.map((id) => keys.articleHeader(id))),
    redis.zmscore(keys.articleChanges(), ids),
  ]);
  const stored = present > 0 ? await readArticles(database, ids) : [];
  const written: Waiting = [];
  await Promise.all(
    batch.map(async ({ article, item }, index) => {
      // The feed of changes keeps the id of every article that was ever here.
      if (!stored[index] && lastChanges[index] !== null && !restoreDeleted) {
        report.deleted++;
        report.skipped.push({ item, reason: 'It was deleted for good here, so it stays deleted.' });
        return;
      }
      try {
        const before = await withItsBody(database, article, stored[index]);
        const outcome = await (article.original ? storeExported : storeImported)(database, article, before);
        if (before) {
          const names = (article.privateComments ?? []).map((id) => ({ articleId: article.id, id }));
          await moderateComments(database, names, 'delete');
        }
        report[article.fields.kind === 'post' ? 'posts' : 'pages']++;
        report.comments += article.comments?.length ?? 0;
        if (outcome === 'created' || outcome === 'updated') written.push({ article, item });
        if (outcome !== 'kept') report[outcome]++;
        else if (article.fields.status === 'draft' && before?.status === 'published')
          report.skipped.push({
            item,
            reason: 'It has been edited here since, so it stays published, though its source is not public.',
          });
        else report.skipped.push({ item, reason: 'It has been edited here since, so that text stays.' });
      } catch (error) {
        if (!(error instanceof RubricError && error.code === 'bad-input')) throw error;
        report.skipped.push({ item, reason: error.message });
      }
    }),
  );
  for (const notice of await addressNotices(database, written)) report.notices.push(structuredClone(notice));
}

/** What an article takes in Redis, roughly. */
const bytesOf = ({ fields, comments = [] }: SourceArticle) =>
  comments.reduce(
    (sum, { text }) => sum + Buffer.byteLength(text) + 200,
    Buffer.byteLength(fields.body) + 1000,
  );

/** The one pipeline behind every importer. Each article is written atomically, so a fault leaves none half done. */
export async function importSources(
  database: Database,
  sources: Source[],
  task: Task,
  options: ImportOptions = {},
): Promise<ImportReport> {
  const report: ImportReport = {
    posts: 0,
    pages: 0,
    comments: 0,
    images: 0,
    created: 0,
    updated: 0,
    unchanged: 0,
    deleted: 0,
    skipped: [],
    notices: [],
  };
  const seen = new Set<string>();
  const images = new Set<string>();
  const checkRoom = await evictionGuard(database);

  function remark(list: Remark[], made: Remark) {
    // A copy, because a piece of a string keeps all of it alive, and so in the end the whole file.
    if (list.push(structuredClone(made)) > MOST_REMARKS)
      refuse(
        `More than ${MOST_REMARKS.toLocaleString()} items could not come in as they are. Split the export.`,
      );
  }

  let fraction = 0;
  function showProgress(reached = fraction) {
    fraction = reached;
    const pictures = images.size > 0 ? ` and ${counted(images.size, 'image')}` : '';
    task.report({ message: `${counted(seen.size, 'article')}${pictures} read`, fraction });
  }

  async function storeImage({ name, bytes, fileName, added }: SourceImage) {
    try {
      await ensureMedia(database, name, async () => {
        const prepared = await prepareFile(name, bytes, fileName);
        await checkRoom?.(
          Object.values(prepared.forms).reduce((sum, form) => sum + form.length, prepared.full.length),
        );
        return { ...prepared, added };
      });
      report.images = images.add(name).size;
    } catch (error) {
      remark(report.notices, {
        item: fileName || name,
        reason: `The image was left out. ${reasonOf(error)}`,
      });
    }
    showProgress();
  }

  /** Gives the articles, and deals with all else that the sources hold. */
  async function* articles(): AsyncGenerator<Waiting[number]> {
    for (const [done, source] of sources.entries()) {
      for await (const entry of source) {
        task.signal.throwIfAborted();
        if ('skipped' in entry) remark(report.skipped, entry.skipped);
        else if ('notice' in entry) remark(report.notices, entry.notice);
        else if ('image' in entry) await storeImage(entry.image);
        else if ('read' in entry) showProgress((done + entry.read) / sources.length);
        else if (seen.has(entry.article.id))
          remark(report.skipped, { item: entry.item, reason: 'It stands twice in what was given.' });
        else {
          seen.add(entry.article.id);
          yield entry;
        }
      }
    }
  }

  const storing: Promise<void>[] = [];
  try {
    const batches = batchesBySize(articles(), {
      mostItems: WRITE_BATCH,
      size: BATCH_CHARACTERS,
      sizeOf: ({ article }) => article.fields.body.length,
    });
    for await (const batch of batches) {
      await checkRoom?.(batch.reduce((sum, { article }) => sum + bytesOf(article), 0));
      const stored = storeBatch(database, batch, report, options);
      // It is awaited in its turn, and until then its failure must not count as unhandled.
      stored.catch(() => undefined);
      // The check of room can only see what has been stored.
      if (storing.push(stored) > (checkRoom ? 0 : BATCHES_UNDER_WAY)) await storing.shift();
    }
  } catch (error) {
    if (!(error instanceof RubricError && error.code === 'bad-input') || seen.size === 0) throw error;
    throw new RubricError(
      'bad-input',
      `${error.message} The ${counted(seen.size, 'article')} before that came in whole; importing again adds the rest.`,
    );
  } finally {
    await Promise.all(storing);
  }
  await checkRoom?.(0);
  return report;
}

export async function importArticles(
  database: Database,
  input: ImportOptions & { paths: string[] },
  task: Task,
) {
  const now = await redisNow(database);
  const sources = await Promise.all(input.paths.map((path) => openSource(path, now)));
  return importSources(database, sources, task, input);
}
