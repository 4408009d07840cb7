import { DEFAULT_QUERY, type ArticleQuery } from '../../common/article-query';
import { headerAddressesOf } from '../articles/header-addresses';
import { readPublicHeaders, withExcerpts } from '../articles/public-articles';
import { findIds } from '../articles/query/find-articles';
import { indexKey, PUBLISHED_POSTS } from '../articles/shelves';
import { perDatabase } from '../redis/database';
import { boundsOf } from './archive';
import { createPostCredits } from './post-credits';
import type { Listing } from './theme/list-pages';

export const PAGE_SIZE = 10;
/** Older pinned posts keep their place by date. */
const MOST_PINNED = 10;

/** Pages of published posts, for the site and for its preview in the window. */
export const postListsOf = perDatabase((database) => {
  const { redis, keys } = database;
  const index = indexKey(keys, PUBLISHED_POSTS, 'date');
  const addresses = headerAddressesOf(database);
  const credits = createPostCredits(database);
  const offsetOf = (page: number, size = PAGE_SIZE) => (page - 1) * size;

  /** `ids` start with the page's first. Any past its size show that there is another page. */
  async function toListing(ids: string[], page: number, size = PAGE_SIZE): Promise<Listing> {
    const posts = await readPublicHeaders(database, ids.slice(0, size));
    for (const { href, id } of posts) addresses.learn(href, id);
    return { posts, page, hasMore: ids.length > size };
  }
  const summarised = async (listing: Listing) => ({
    ...listing,
    posts: await withExcerpts(database, listing.posts),
  });

  async function idsOf(query: Partial<ArticleQuery>, page = 1, size = PAGE_SIZE): Promise<string[]> {
    const range = { offset: offsetOf(page, size), limit: size + 1 };
    return (await findIds(database, { ...DEFAULT_QUERY, ...query }, range)).page.map(({ member }) => member);
  }
  const listOf = async (ids: string[], page: number) => summarised(await toListing(ids, page));

  return {
    /** Posts as their headers have them. The other lists give an excerpt to those that have none. */
    find: async (query: Partial<ArticleQuery>, page: number, size: number) =>
      toListing(await idsOf(query, page, size), page, size),

    idsOf,
    listOf,
    list: async (query: Partial<ArticleQuery>, page = 1) => listOf(await idsOf(query, page), page),

    /** The pinned posts, and then all others, each newest first. */
    latest: async (page: number): Promise<Listing> => {
      const pinned = (await credits.pinnedIds()).slice(0, MOST_PINNED);
      const ranks = await Promise.all(pinned.map((id) => redis.zrevrank(index, id)));
      let start = Math.max(0, offsetOf(page) - pinned.length);
      // Each pinned post that ranks before the page moves it on by one.
      for (const rank of ranks.filter((known) => known !== null).sort((left, right) => left - right))
        if (rank <= start) start++;
      const byDate = await redis.zrevrange(index, start, start + PAGE_SIZE + pinned.length);
      const listed = pinned.filter((_, at) => ranks[at] !== null);
      const ids = [...listed.slice(offsetOf(page)), ...byDate.filter((id) => !pinned.includes(id))];
      return listOf(ids, page);
    },

    byAuthor: async (slug: string, page: number) => {
      const ids = await credits.idsBy(slug);
      return { ...(await listOf(ids.slice(offsetOf(page)), page)), total: ids.length };
    },

    /** `period` is a year or a month, as `2024` or `2024-05`. */
    inPeriod: async (period: string, timeZone: string, page: number) => {
      const bounds = boundsOf(period, timeZone);
      if (!bounds) return undefined;
      // By rank, since a range by score would walk over all the earlier pages.
      const [newer, total] = await Promise.all([
        redis.zcount(index, bounds.end, '+inf'),
        redis.zcount(index, bounds.start, `(${bounds.end}`),
      ]);
      const start = offsetOf(page);
      const end = Math.min(start + PAGE_SIZE, total - 1);
      const ids = start > end ? [] : await redis.zrevrange(index, newer + start, newer + end);
      return { ...(await listOf(ids, page)), total };
    },
  };
});
