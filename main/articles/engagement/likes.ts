import type { Database } from '../../redis/database';
import { defineCountingScript, everyShelf } from './counting-script';
import likeSource from './like.lua?raw';
import { visitorDigests } from './visitor-digest';

const likeScript = defineCountingScript<0 | 1>(likeSource);

/** Returns whether this is the visitor's first like of the article. */
export async function likeArticle(database: Database, id: string, client: string): Promise<boolean> {
  const { redis, keys } = database;
  const digest = await visitorDigests(database, client);
  const counted = await likeScript(redis, {
    keys: [keys.articleHeader(id), keys.articleLikers(id), ...everyShelf(keys, 'likes')],
    args: [id, digest('like', id)],
  });
  return counted === 1;
}
