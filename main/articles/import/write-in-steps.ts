import { batches } from '../../../common/batches';
import { freeAddresses } from '../../addresses';
import type { Database } from '../../redis/database';
import { readArticle } from '../read-articles';
import { lastOperation, writeArticle, type ArticleWrite } from '../write-article';

/** As many as one script adds in a few milliseconds. */
const COMMENTS_AT_ONCE = 500;

/** Among an article's operations, the ids of the comments that imports have brought, a line each. */
const COMMENTS_BROUGHT = 'import-comments';

/**
 * Writes an article with any number of comments. Until the last of them are in, the import's note is replaced by
 * `unfinished`, so that running it again completes what an interruption left. A comment is brought once, so one that
 * a moderator has deleted stays deleted.
 */
export async function writeInSteps(
  database: Database,
  given: ArticleWrite,
  unfinished: () => Pick<ArticleWrite, 'imported' | 'operation'>,
): Promise<boolean> {
  const write = { ...given, aliases: await freeAddresses(database, given.id, given.aliases) };
  if (!write.comments?.length) return writeArticle(database, write);
  const noted = write.before && (await lastOperation(database, write.id, COMMENTS_BROUGHT));
  const brought = new Set(noted ? noted.split('\n') : []);
  const comments = write.comments.filter(({ id }) => !brought.has(id));
  const [first = [], ...rest] = batches(comments, COMMENTS_AT_ONCE);
  const noteFor = (isLast: boolean) => (isLast ? {} : unfinished());

  if (!(await writeArticle(database, { ...write, ...noteFor(rest.length === 0), comments: first })))
    return false;
  for (const batch of rest) {
    const before = await readArticle(database, write.id);
    const step = { ...write, ...noteFor(batch === rest.at(-1)), comments: batch };
    if (!before || !(await writeArticle(database, { ...step, before, fields: before }))) return false;
  }
  const ids = [...brought, ...comments.map(({ id }) => id)];
  await database.redis.hset(database.keys.articleOperations(write.id), COMMENTS_BROUGHT, ids.join('\n'));
  return true;
}
