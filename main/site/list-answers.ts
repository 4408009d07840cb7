import { DEFAULT_QUERY, type ArticleQuery } from '../../common/article-query';
import { decodeOrKeep } from '../../common/link-address';
import type { SITE_PAGES } from '../../common/reserved-paths';
import { quoteTag } from '../../common/tag-expression';
import { foldTag, tagHref } from '../../common/tags';
import { headerAddressesOf } from '../articles/header-addresses';
import {
  countPublished,
  isPublic,
  readOldestPublic,
  readPublicHeaders,
  withExcerpts,
} from '../articles/public-articles';
import { displayNameOf, listPublicTags } from '../articles/public-tags';
import { findIds } from '../articles/query/find-articles';
import { readArticles } from '../articles/read-articles';
import type { Database } from '../redis/database';
import { answer, htmlAnswer, redirect, type Answer } from './answer';
import { POPULAR } from './search';
import { createSearchRoute } from './search-answers';
import { createSlowLane } from './slow-lane';
import { atomFeed, lastChangeOf, sitemap, sitemapIndex } from './theme/feeds';
import { FEED_HREF, type SiteContext } from './theme/layout';
import { indexPage, popularPage, tagPage, tagsPage, type Listing } from './theme/list-pages';

const PAGE_SIZE = 10;
const FEED_SIZE = 20;
const SITEMAP_SIZE = 10_000;
/** Deeper pages of a tag cost enough for the slow lane. */
const LAST_QUICK_PAGE = 20;
const LONGEST_TAG = 1000;

/** `name` is what the route's pattern captured, decoded. */
type Route = (site: SiteContext, name: string, parameters: URLSearchParams) => Promise<Answer | undefined>;

const pageNumber = (text: string | null) => (/^[1-9]\d{0,6}$/.test(text ?? '') ? Number(text) : 1);

/** The site's own addresses: everything that lists posts. A route that has nothing gives `undefined`. */
export function createListRoutes(database: Database): Record<keyof typeof SITE_PAGES, Route> {
  const addresses = headerAddressesOf(database);
  const slowly = createSlowLane();
  // Searches have a lane of their own, so a flood of them does not keep feeds waiting.
  const searching = createSlowLane();

  async function find(query: Partial<ArticleQuery>, page = 1, size = PAGE_SIZE): Promise<Listing> {
    const range = { offset: (page - 1) * size, limit: size + 1 };
    const ids = (await findIds(database, { ...DEFAULT_QUERY, ...query }, range)).page.map(
      ({ member }) => member,
    );
    const posts = await readPublicHeaders(database, ids.slice(0, size));
    for (const { href, id } of posts) addresses.learn(href, id);
    return { posts, page, hasMore: ids.length > size };
  }
  async function list(query: Partial<ArticleQuery>, page = 1): Promise<Listing> {
    const listing = await find(query, page);
    return { ...listing, posts: await withExcerpts(database, listing.posts) };
  }
  const search = createSearchRoute(database, { list, lane: searching, pageSize: PAGE_SIZE });
  const isEmpty = ({ posts, hasMore }: Listing) => posts.length === 0 && !hasMore;

  async function tagNamed(segment: string) {
    const typed = /^(%2E){1,2}$/.test(segment) ? decodeOrKeep(segment) : segment;
    if (!foldTag(typed) || typed.length > LONGEST_TAG) return undefined;
    return { name: await displayNameOf(database, typed), query: { expression: quoteTag(typed) } };
  }
  async function feed(site: SiteContext, about: Parameters<typeof atomFeed>[1], { posts }: Listing) {
    const articles = await readArticles(
      database,
      posts.map(({ id }) => id),
    );
    const shown = articles.flatMap((article) => (article && isPublic(article.raw) ? article : []));
    return answer('application/atom+xml; charset=utf-8', (await atomFeed(site, about, shown)).text);
  }

  const index: Route = async (site, number) => {
    const listing = await list({}, pageNumber(number));
    return listing.page > 1 && isEmpty(listing) ? undefined : htmlAnswer(indexPage(site, listing));
  };

  /** A tag that only drafts have is answered exactly as one that does not exist. */
  const tagged: Route = async (site, segment, parameters) => {
    const tag = await tagNamed(segment);
    const page = pageNumber(parameters.get('page'));
    if (!tag) return undefined;
    const listing = await (page > LAST_QUICK_PAGE
      ? searching(() => list(tag.query, page))
      : list(tag.query, page));
    return isEmpty(listing) ? undefined : htmlAnswer(tagPage(site, tag.name, listing));
  };

  const tagFeed: Route = async (site, segment) => {
    const tag = await tagNamed(segment);
    const listing = tag && (await find(tag.query, 1, FEED_SIZE));
    if (!tag || !listing || isEmpty(listing)) return undefined;
    const href = tagHref(tag.name);
    return slowly(() =>
      feed(site, { title: `${tag.name} · ${site.frame.title}`, href, self: `${href}/feed.xml` }, listing),
    );
  };

  /** The first part also lists the pages and tags. Parts run from the oldest post, so that they seldom change. */
  const sitemapPart: Route = async (site, _, parameters) => {
    const xml = ({ text }: { text: string }) => answer('application/xml; charset=utf-8', text);
    const parts = Math.ceil((await countPublished(database, 'post')) / SITEMAP_SIZE);
    const part = pageNumber(parameters.get('page'));
    if (parts > 1 && !parameters.has('page'))
      return xml(
        sitemapIndex(
          site,
          Array.from({ length: parts }, (_, at) => `/sitemap.xml?page=${at + 1}`),
        ),
      );
    if (part > Math.max(parts, 1)) return undefined;

    const posts = await readOldestPublic(database, 'post', (part - 1) * SITEMAP_SIZE, SITEMAP_SIZE);
    const pages = part === 1 ? await readOldestPublic(database, 'page', 0, SITEMAP_SIZE) : [];
    const lists =
      part === 1 ? ['/', ...(await listPublicTags(database)).map(({ name }) => tagHref(name))] : [];
    return xml(
      sitemap(site, [
        ...lists.map((href) => ({ href })),
        ...[...pages, ...posts].map((article) => ({ href: article.href, changed: lastChangeOf(article) })),
      ]),
    );
  };

  const robots = ({ origin }: SiteContext) =>
    answer('text/plain; charset=utf-8', `User-agent: *\nDisallow: /search\nSitemap: ${origin}/sitemap.xml\n`);

  return {
    latest: index,
    tag: tagged,
    tagFeed,
    tags: async (site) => htmlAnswer(tagsPage(site, await slowly(() => listPublicTags(database)))),
    popular: async (site) => htmlAnswer(popularPage(site, await slowly(() => list({ order: POPULAR })))),
    search: (site, _, parameters) => search(site, parameters, pageNumber(parameters.get('page'))),
    feed: (site) =>
      slowly(async () =>
        feed(site, { title: site.frame.title, href: '/', self: FEED_HREF }, await find({}, 1, FEED_SIZE)),
      ),
    sitemap: (...asked) => slowly(() => sitemapPart(...asked)),
    robots: (site) => Promise.resolve(robots(site)),
    formerFeed: () => Promise.resolve(redirect(FEED_HREF)),
  };
}
