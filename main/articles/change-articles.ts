import { fieldsOf, isLive, sameFields, type ArticleFields } from '../../common/article';
import { applyChange, type ArticleChange } from '../../common/article-change';
import { batches } from '../../common/batches';
import { hasPassed } from '../redis/clock';
import type { Database } from '../redis/database';
import { readTop } from '../redis/scores';
import { unattended, type Task } from '../task';
import { readArticle, readArticles, type StoredArticle } from './read-articles';
import { writeArticle } from './write-article';

/** Few enough that their scripts, which arrive together, do not keep readers waiting. */
export const WRITE_BATCH = 50;

type Change = (fields: ArticleFields, id: string) => ArticleFields | Promise<ArticleFields>;

async function changeOne(
  database: Database,
  read: StoredArticle | undefined,
  change: Change,
): Promise<boolean> {
  for (let before = read; before; before = await readArticle(database, before.id)) {
    const fields = await change(fieldsOf(before), before.id);
    if (sameFields(fields, before)) return false;
    if (await writeArticle(database, { id: before.id, before, fields })) return true;
  }
  return false;
}

/** Applies a change to the latest state of each article, each atomically. Returns how many it changed. */
export async function changeArticles(
  database: Database,
  ids: string[],
  change: Change,
  task: Task = unattended,
) {
  let done = 0;
  let changed = 0;
  for (const batch of batches(ids, WRITE_BATCH)) {
    task.signal.throwIfAborted();
    const articles = await readArticles(database, batch);
    const outcomes = await Promise.all(articles.map((article) => changeOne(database, article, change)));
    changed += outcomes.filter(Boolean).length;
    done += batch.length;
    task.report({
      message: `${done.toLocaleString()} of ${ids.length.toLocaleString()} articles`,
      fraction: done / ids.length,
    });
  }
  return changed;
}

/** The number of the last change that Rubric has made to any article. */
export const latestChange = async ({ redis, keys }: Database) =>
  (await readTop(redis, keys.articleChanges(), 0, 1))[0]?.score ?? 0;

export interface ChangeRequest {
  ids: string[];
  change: ArticleChange;
  /** The `latestChange` when the user was shown the articles. None that has changed since is made live. */
  shownAt?: number;
}

export interface ChangeOutcome {
  /** Left as they were, because someone changed them after they were shown. */
  overtaken: number;
  /** Scheduled and not published, because their dates have not come. */
  scheduled: number;
}

/** `changeArticles` for a change given as data, which a worker thread can be handed. */
export async function applyToArticles(
  database: Database,
  { ids, change, shownAt = 0 }: ChangeRequest,
  task: Task,
): Promise<ChangeOutcome> {
  const overtaken = new Set<string>();
  const scheduled = new Set<string>();
  async function apply(fields: ArticleFields, id: string) {
    const changed = applyChange(fields, change);
    if (isLive(fields) || !isLive(changed)) return changed;
    if (Number(await database.redis.zscore(database.keys.articleChanges(), id)) > shownAt) {
      overtaken.add(id);
      scheduled.delete(id);
      return fields;
    }
    if (!(await hasPassed(database, changed.date))) scheduled.add(id);
    return changed;
  }
  await changeArticles(database, ids, apply, task);
  return { overtaken: overtaken.size, scheduled: scheduled.size };
}
