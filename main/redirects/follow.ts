// Where an address leads when the site has no page at it: by a stored redirect, or by the shapes of address that
// WordPress, Ghost, Hugo and Jekyll give to every site.
import { SITE_PAGES } from '../../common/reserved-paths';
import { canonicalPath } from '../../common/slug';
import { tagHref } from '../../common/tags';
import type { Database } from '../redis/database';
import { findRedirect } from './store';

/** The present address of what readers get at an address, if they get anything. */
export type FindPage = (address: string) => Promise<string | undefined>;

const MOST_STEPS = 10;

const FEED = '/feed.xml';
const FEED_ENDING = /\/(?:feed(?:\/(?:atom|rss2?|rdf))?|rss|(?:feed|rss|atom|index)\.xml)$/;
/** Further pages and other forms of the page before them. */
const FORM_ENDING =
  /(?<=.)\/(?:page\/\d+|comment-page-\d+|amp|embed|trackback)$|\/index\.(?:html|php)$|\.html$/;
const TERM = /^\/(?:tag|category|categories)\/([^/]+)$/;
const PARENT_CATEGORIES = /(?<=\/category\/).+\/(?=[^/]+$)/;
/** What WordPress and Ghost add to a picture's address for a smaller form of it. */
const PICTURE_SIZE = /-(?:\d+x\d+|scaled)(?=\.\w+$)|(?<=\/content\/images)\/size\/\w+(?:\/format\/\w+)?/;
const DATE = /^(?:\/date|\/blog)?\/(\d{4})(?:\/(\d\d?)(?:\/\d\d?)?)?$/;
const SITEMAP = /^\/(?:wp-sitemap|sitemap[_-](?:index|posts|pages))\.xml$/;
const IN_FOLDER = /^(\/.+?)((?:\/date)?\/\d{4}(?:\/\d\d?){0,2}|\/[^/]+\.xml)$/;

/** The path that WordPress, without pretty permalinks, writes as a query of the front page. */
function pathOfQuery(query: string): string | undefined {
  const parameters = new URLSearchParams(query);
  const [, year, month = ''] = /^(\d{4})(\d\d)?/.exec(parameters.get('m') ?? '') ?? [];
  if (year) return `/${year}/${month}`;
  const tag = parameters.get('tag') ?? parameters.get('category_name');
  const path = tag ? `/tag/${tag}` : '';
  return path + (parameters.has('feed') ? '/feed' : '') || undefined;
}

/** What a canonical path with no query stands for, by its shape alone. */
function usualMeaning(path: string): string | undefined {
  if (SITEMAP.test(path)) return '/sitemap.xml';
  const extra = [FORM_ENDING, PARENT_CATEGORIES, PICTURE_SIZE].find((pattern) => pattern.test(path));
  if (extra) return encodePath(path.replace(extra, '') || '/');
  const [, year, month] = DATE.exec(path) ?? [];
  if (year) return month ? `/archive/${year}/${month.padStart(2, '0')}` : `/archive/${year}`;
  const term = TERM.exec(path)?.[1];
  return term && tagHref(term);
}

const encodePath = (path: string) =>
  encodeURI(path.toWellFormed()).replace(/[?#]/g, (mark) => encodeURIComponent(mark));

/** Where a canonical path leads now. With a query, only what is known of the two together counts. */
export function followRedirects(database: Database, findPage: FindPage, asked: string, askedQuery = '') {
  let steps = 0;

  async function reach(address: string): Promise<string | undefined> {
    if (!address.startsWith('/')) return address;
    const [, place = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(address) ?? [];
    const found = (await findPage(place)) ?? (await follow(canonicalPath(place), ''));
    return found && /[?#]/.test(found) ? found : found && found + rest;
  }

  async function feedOf(path: string) {
    const page = await reach(encodePath(path || '/'));
    if (page && SITE_PAGES.tag.test(page)) return `${page}/feed.xml`;
    return page && FEED;
  }

  async function follow(path: string, query: string): Promise<string | undefined> {
    if (++steps > MOST_STEPS) return undefined;
    const stored = await findRedirect(database, [query ? `${path}?${query}` : path]);
    if (stored) {
      // The old site had a page for a term without posts too. This one does not tell which tags its drafts have.
      const isTerm = stored.origin === 'import' && SITE_PAGES.tag.test(stored.to);
      return (await reach(stored.to)) ?? (isTerm ? '/tags' : undefined);
    }
    if (query) {
      const meant = path === '/' ? pathOfQuery(query) : undefined;
      return meant && follow(canonicalPath(meant), '');
    }
    if (FEED_ENDING.test(path)) {
      const page = path.replace(FEED_ENDING, '');
      // WordPress has a feed of all comments, below the front page.
      const front = /^(.*)\/comments$/.exec(page)?.[1];
      return (await feedOf(page)) ?? (front === undefined ? undefined : feedOf(front));
    }
    const meant = usualMeaning(path);
    return meant ? reach(meant) : withinOldFolder(path);
  }

  /** A site that lay in a folder of its host had its archives and its sitemap there too. */
  async function withinOldFolder(path: string) {
    const [, folder, rest = ''] = IN_FOLDER.exec(path) ?? [];
    const meant = folder && usualMeaning(rest);
    if (!meant) return undefined;
    return (await findRedirect(database, [folder]))?.to === '/' ? reach(meant) : undefined;
  }

  return follow(asked, askedQuery);
}
