import { DEFAULT_QUERY } from '../../common/article-query';
import { quoteTag } from '../../common/tag-expression';
import { foldTag } from '../../common/tags';
import type { Database } from '../redis/database';
import { readPublicHeaders } from './public-articles';
import { findIds } from './query/find-articles';
import { indexKey, PUBLISHED_POSTS } from './shelves';
import { tagCatalogue } from './tag-catalogue';
import { listTags } from './tags';

const MOST_POSTS_TRIED = 10;

/** Another program may put a draft in a tag's set. One look at a member nearly always settles that it is not so. */
async function hasPublicPost(database: Database, name: string): Promise<boolean> {
  const { redis, keys } = database;
  const anyPublic = async (ids: string[]) => (await readPublicHeaders(database, ids)).length > 0;
  const [first] = await redis.zrange(keys.articleTag(foldTag(name)), 0, '0');
  const listed =
    first !== undefined && (await redis.zscore(indexKey(keys, PUBLISHED_POSTS, 'date'), first)) !== null;
  if (listed && (await anyPublic([first]))) return true;

  const query = { ...DEFAULT_QUERY, expression: quoteTag(name) };
  const { page } = await findIds(database, query, { offset: 0, limit: MOST_POSTS_TRIED });
  return anyPublic(page.map(({ member }) => member));
}

/** A tag as its editors spell it. */
export async function displayNameOf(database: Database, tag: string): Promise<string> {
  const known = await database.redis.hget(database.keys.articleTagNames(), foldTag(tag));
  return known ?? (await tagCatalogue(database)).names.get(foldTag(tag)) ?? tag;
}

/** The tags that readers may know of, the most used first. */
export async function listPublicTags(database: Database) {
  const tags = (await listTags(database)).filter(({ published }) => published > 0);
  const shown = await Promise.all(tags.map(({ name }) => hasPublicPost(database, name)));
  return tags
    .filter((_, at) => shown[at])
    .sort((left, right) => right.published - left.published || left.name.localeCompare(right.name));
}
