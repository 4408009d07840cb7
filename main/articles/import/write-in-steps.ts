import { batches } from '../../../common/batches';
import type { Database } from '../../redis/database';
import { readArticle } from '../read-articles';
import { writeArticle, type ArticleWrite } from '../write-article';

/** As many as one script adds in a few milliseconds. */
const COMMENTS_AT_ONCE = 500;

/**
 * Writes an article with any number of comments. Until the last of them are in, the import's note is replaced by
 * `unfinished`, so that running it again completes what an interruption left.
 */
export async function writeInSteps(
  database: Database,
  write: ArticleWrite,
  unfinished: () => Pick<ArticleWrite, 'imported' | 'operation'>,
): Promise<boolean> {
  const [first, ...rest] = batches(write.comments ?? [], COMMENTS_AT_ONCE);
  if (rest.length === 0) return writeArticle(database, write);
  if (!(await writeArticle(database, { ...write, ...unfinished(), comments: first }))) return false;
  for (const comments of rest) {
    const before = await readArticle(database, write.id);
    const step = { ...write, ...(comments !== rest.at(-1) && unfinished()), comments };
    if (!before || !(await writeArticle(database, { ...step, before, fields: before }))) return false;
  }
  return true;
}
