import { decodeOrKeep } from '../../common/link-address';
import { SITE_PAGES, YIELDING_PAGES } from '../../common/reserved-paths';
import { canonicalPath } from '../../common/slug';
import { splitQuery, withQuery } from '../../common/url-query';
import { isLink } from '../addresses';
import { followRedirects } from '../redirects/follow';
import type { Database } from '../redis/database';
import { pathOf } from '../traffic/request';
import { redirect, type Answer } from './answer';
import { createArticleAnswers } from './article-answers';
import { createAssetAnswers } from './asset-answers';
import type { Frame } from './frame';
import { createFreshCache, readOrKeep } from './fresh-cache';
import { createListRoutes, type PageName } from './list-answers';
import { createMediaAnswers } from './media-answers';
import { wordSearchAt } from './search';
import type { SiteContext } from './theme/layout';

const MOST_LIST_BYTES = 64_000_000;
const MOST_REDIRECT_BYTES = 16_000_000;

type Query = ReturnType<typeof splitQuery>;

interface Page {
  name: PageName;
  pattern: RegExp;
}

const toPages = (patterns: Partial<Record<PageName, RegExp>>) =>
  Object.entries(patterns).map(([name, pattern]) => ({ name, pattern }) as Page);
const OWN_PAGES = toPages(SITE_PAGES);
const PAGES_THAT_YIELD = toPages(YIELDING_PAGES);
const pageFor = (pages: Page[], path: string) => pages.find(({ pattern }) => pattern.test(path));

/** Only a search has many parameters. Elsewhere a campaign's, or made-up ones, must not get past the cache. */
const usedQuery = (name: PageName, query: string) =>
  name === 'search' ? query : query && (/(?<=^|&)page=\d+/.exec(query)?.[0] ?? '');
const listKey = ({ origin }: SiteContext, path: string, used: string) => `${origin}${path}?${used}`;

/** What the blog has at each address. */
export function createAnswers(database: Database) {
  const articles = createArticleAnswers(database);
  const routes = createListRoutes(database);
  const lists = createFreshCache<Answer>(database, MOST_LIST_BYTES, ({ body }) => body.length);
  const destinations = createFreshCache<string>(database, MOST_REDIRECT_BYTES, ({ length }) => length);
  const media = createMediaAnswers(database);
  const assetAt = createAssetAnswers();

  function listAt(site: SiteContext, epoch: number, { name, pattern }: Page, path: string, query: string) {
    const used = usedQuery(name, query);
    return lists.get(listKey(site, path, used), epoch, (stale) =>
      routes[name](site, decodeOrKeep(pattern.exec(path)?.[1] ?? ''), new URLSearchParams(used), stale),
    );
  }

  /** One of the site's own pages, a file, or an article by its present or an old address. */
  async function pageAt(site: SiteContext, epoch: number, path: string, query = '') {
    const own = pageFor(OWN_PAGES, path);
    const found =
      (own
        ? await listAt(site, epoch, own, path, query)
        : ((await assetAt(site.frame, path)) ?? (await media.get(site.frame, epoch, path)))) ??
      (await articles.get(site, epoch, canonicalPath(path)));
    if (found) return found;
    const yielding = pageFor(PAGES_THAT_YIELD, path);
    return yielding && listAt(site, epoch, yielding, path, query);
  }

  async function presentAddress(site: SiteContext, epoch: number, path: string) {
    const found = await pageAt(site, epoch, path);
    if (found) return found.location ?? found.article?.href ?? path;
    return (await isLink(database, canonicalPath(path))) ? path : undefined;
  }

  /** `own` is the query, if it may be a part of the address. */
  async function redirectAt(site: SiteContext, epoch: number, path: string, own = '') {
    const location = await destinations.get(`${path}?${own}`, epoch, () =>
      followRedirects(database, (address) => presentAddress(site, epoch, address), canonicalPath(path), own),
    );
    return location === undefined ? undefined : redirect(location);
  }

  /** A redirect passes on the parameters that were no part of the old address. */
  const passingOn = (query: string, found: Answer | undefined) =>
    query && found?.location ? redirect(withQuery(found.location, query)) : found;

  async function findAnswer(site: SiteContext, epoch: number, path: string, { query, own, campaign }: Query) {
    const wordSearch = wordSearchAt(path, query);
    // Never kept, so that it cannot quote what was withdrawn a moment ago.
    if (wordSearch) return readOrKeep(database, undefined, () => routes.search(site, '', wordSearch));
    const isOwnPage = path !== '/' && own !== '' && pageFor(OWN_PAGES, path);
    const byQuery =
      own && !isOwnPage
        ? ((await articles.get(site, epoch, canonicalPath(`${path}?${own}`))) ??
          (await redirectAt(site, epoch, path, own)))
        : undefined;
    if (byQuery) return passingOn(campaign, byQuery);
    return passingOn(
      query,
      (await pageAt(site, epoch, path, query)) ?? (await redirectAt(site, epoch, path)),
    );
  }

  /** The last answer at an address where Redis is first asked whether an article has taken it. */
  function lastYielding(site: SiteContext, path: string, { query, own, campaign }: Query) {
    const page = pageFor(PAGES_THAT_YIELD, path);
    const location = destinations.last(`${path}?${own}`);
    if (location !== undefined) return passingOn(campaign, redirect(location));
    return page && lists.last(listKey(site, path, usedQuery(page.name, query)));
  }

  function answerAt(site: SiteContext, epoch: number, url: string): Promise<Answer | undefined> {
    const path = pathOf(url);
    const query = splitQuery(url);
    const find = () => findAnswer(site, epoch, path, query);
    const last = lastYielding(site, path, query);
    return last ? readOrKeep(database, last, find) : find();
  }

  return {
    answerAt,
    pageAt,
    articleAt: articles.get,
    expire: articles.expire,
    contextOf: (frame: Frame, origin: string): SiteContext => ({
      frame,
      origin,
      picturesOf: media.picturesOf,
    }),
  };
}
