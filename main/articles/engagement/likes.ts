import type { Database } from '../../redis/database';
import { defineCountingScript, everyShelf } from './counting-script';
import likeSource from './like.lua?raw';
import { visitorDigests } from './visitor-digest';

const likeScript = defineCountingScript<0 | 1>(likeSource);

const REMEMBERED_SECONDS = 30 * 86_400;

/** Returns whether it counted, which it does not if the visitor has liked the article lately. */
export async function likeArticle(database: Database, id: string, client: string): Promise<boolean> {
  const { redis, keys } = database;
  const digest = await visitorDigests(database, client);
  const counted = await likeScript(redis, {
    keys: [keys.articleHeader(id), keys.articleSent(digest('like', id)), ...everyShelf(keys, 'likes')],
    args: [id, REMEMBERED_SECONDS],
  });
  return counted === 1;
}
