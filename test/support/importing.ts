import { importArticles } from '../../main/articles/import/import-articles';
import { readArticle, type StoredArticle } from '../../main/articles/read-articles';
import { unattended } from '../../main/task';
import type { Fixture } from './database';

export const importing = (fixture: Fixture) => ({
  load: (...paths: string[]) => importArticles(fixture.database, { paths }, unattended),
  /** The article to which an address leads. */
  at: async (path: string) => {
    const { redis, keys } = fixture.database;
    const id = await redis.hget(keys.articlePaths(), path);
    return (await readArticle(fixture.database, id ?? '')) as StoredArticle;
  },
});
