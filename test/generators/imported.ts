import { readArticles } from '../../main/articles/read-articles';
import type { Database } from '../../main/redis/database';
import { marksIn } from './sites';

/** The marks in the published articles. */
export async function publicMarks(database: Database): Promise<string[]> {
  const articles = await readArticles(
    database,
    await database.redis.zrange(database.keys.articleChanges(), '0', '-1'),
  );
  return articles.flatMap((article) => (article?.status === 'published' ? marksIn(article.body) : [])).sort();
}
