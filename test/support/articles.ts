import { randomUUID } from 'node:crypto';
import { BLANK_ARTICLE, type ArticleFields } from '../../common/article';
import { DEFAULT_QUERY, type ArticleQuery } from '../../common/article-query';
import { findArticles } from '../../main/articles/query/find-articles';
import { readArticle, type StoredArticle } from '../../main/articles/read-articles';
import { writeArticle, type ArticleWrite } from '../../main/articles/write-article';
import type { Database } from '../../main/redis/database';

/** Creates an article, published unless told otherwise, or changes the one with that id. */
export async function putArticle(
  database: Database,
  { id = randomUUID(), ...fields }: Partial<ArticleFields> & { id?: string },
  extras: Partial<ArticleWrite> = {},
): Promise<StoredArticle> {
  const before = await readArticle(database, id);
  const start = before ?? { ...BLANK_ARTICLE, status: 'published' as const };
  await writeArticle(database, { id, before, fields: { ...start, ...fields }, ...extras });
  return (await readArticle(database, id)) as StoredArticle;
}

export async function titlesOf(database: Database, query: Partial<ArticleQuery> = {}): Promise<string[]> {
  const { items } = await findArticles(database, { ...DEFAULT_QUERY, ...query }, { offset: 0, limit: 1000 });
  return items.map(({ title }) => title);
}

/** The blog of the published layout, as someone would type it into redis-cli. */
export async function typeBlogByHand({ redis, keys }: Database): Promise<void> {
  for (const [id, comments] of Object.entries({ 1: 3, 2: 2, 3: 5, 4: 3 })) {
    const [content, date] = [keys.articleContent(`body-${id}`), 1_400_000_000 + Number(id)];
    await redis.hset(keys.articleHeader(id), {
      title: `Article ${id}`,
      date,
      url: `/blog/${id}.html`,
      content,
    });
    await redis.set(content, `<p>Text ${id}</p>`);
    await redis.zadd(keys.articleIndex('date'), date, id);
    await redis.zadd(keys.articleIndex('comment_count'), comments, id);
    await redis.zadd(keys.articleIndex('no_of_likes'), 0, id);
    await redis.zadd(keys.articleIndex('views'), 0, id);
  }
  await redis.zadd(keys.articleTag('movie'), 0, '1', 0, '3');
}
