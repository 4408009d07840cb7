import { decodeOrKeep } from '../../common/link-address';
import { SITE_PAGES } from '../../common/reserved-paths';
import { canonicalPath } from '../../common/slug';
import { splitQuery, withQuery } from '../../common/url-query';
import { isLink } from '../addresses';
import { followRedirects } from '../redirects/follow';
import type { Database } from '../redis/database';
import { pathOf } from '../traffic/request';
import { answer, FOR_GOOD, redirect, type Answer } from './answer';
import { createArticleAnswers } from './article-answers';
import type { Frame } from './frame';
import { createFreshCache, readOrKeep } from './fresh-cache';
import { createListRoutes } from './list-answers';
import { createMediaAnswers } from './media-answers';
import { wordSearchAt } from './search';
import { STYLE_SHEET, type SiteContext } from './theme/layout';

const MOST_LIST_BYTES = 64_000_000;
const MOST_REDIRECT_BYTES = 16_000_000;
const PAGE_NAMES = Object.keys(SITE_PAGES) as (keyof typeof SITE_PAGES)[];

/** What the blog has at each address. */
export function createAnswers(database: Database) {
  const articles = createArticleAnswers(database);
  const routes = createListRoutes(database);
  const lists = createFreshCache<Answer>(database, MOST_LIST_BYTES, ({ body }) => body.length);
  const destinations = createFreshCache<string>(database, MOST_REDIRECT_BYTES, ({ length }) => length);
  const media = createMediaAnswers(database);
  const styleSheet = answer('text/css; charset=utf-8', STYLE_SHEET.text, { cache: FOR_GOOD });

  /** One of the site's own pages, a file, or an article by its present or an old address. */
  async function pageAt(site: SiteContext, epoch: number, path: string, query = '') {
    if (path === STYLE_SHEET.href) return styleSheet;
    function listAt(name: keyof typeof SITE_PAGES) {
      const part = decodeOrKeep(SITE_PAGES[name].exec(path)?.[1] ?? '');
      // Only a search has many parameters. Elsewhere a campaign's, or made-up ones, must not get past the cache.
      const used = name === 'search' ? query : (/(?<=^|&)page=\d+/.exec(query)?.[0] ?? '');
      return lists.get(`${site.origin}${path}?${used}`, epoch, () =>
        routes[name](site, part, new URLSearchParams(used)),
      );
    }
    const page = PAGE_NAMES.find((name) => SITE_PAGES[name].test(path));
    return (
      (await (page ? listAt(page) : media.get(site.frame, epoch, path))) ??
      articles.get(site, epoch, canonicalPath(path))
    );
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

  async function answerAt(site: SiteContext, epoch: number, url: string): Promise<Answer | undefined> {
    const path = pathOf(url);
    const { query, own, campaign } = splitQuery(url);
    const wordSearch = wordSearchAt(path, query);
    // Never kept, so that it cannot quote what was withdrawn a moment ago.
    if (wordSearch) return readOrKeep(database, undefined, () => routes.search(site, '', wordSearch));
    const isOwnPage = path !== '/' && own !== '' && PAGE_NAMES.some((name) => SITE_PAGES[name].test(path));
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
