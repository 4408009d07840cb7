/** The addresses that the site answers itself, as patterns of a path. The server has a route for each name. */
export const SITE_PAGES = {
  latest: /^\/(?:page\/([1-9]\d{0,6})\/?)?$/,
  tag: /^\/tags\/([^/]+)\/?$/,
  tagFeed: /^\/tags\/([^/]+)\/feed\.xml$/,
  tags: /^\/tags\/?$/,
  popular: /^\/popular\/?$/,
  search: /^\/search\/?$/,
  feed: /^\/feed\.xml$/,
  sitemap: /^\/sitemap\.xml$/,
  robots: /^\/robots\.txt$/,
  /** Where WordPress, Ghost and Hugo have their feeds, so that subscribers move with a blog. */
  formerFeed: /^\/(?:feed(?:\/atom)?|rss|(?:rss|atom|index)\.xml)\/?$/,
};

/**
 * The site answers these only where no article or short link does. They came after release 0.1.0, whose sites may
 * have given them away, so they are not reserved.
 */
export const YIELDING_PAGES = {
  author: /^\/author\/([^/]+)\/?$/,
  archive: /^\/archive\/?$/,
  period: /^\/archive\/(\d{4}(?:\/\d\d)?)\/?$/,
};

const SERVICES = /^\/(?:health$|api\/)/;
const SITE_ADDRESS = new RegExp(
  [...Object.values(SITE_PAGES), SERVICES].map(({ source }) => source).join('|'),
);

export const isSiteAddress = (path: string) => SITE_ADDRESS.test(path);

/** Nothing answers at these, but they begin the site's addresses, or browsers and crawlers ask for them. */
const KEPT_FREE = new Set([
  'posts',
  'page',
  'media',
  'assets',
  'api',
  'feed.json',
  'favicon.ico',
  '.well-known',
]);

/** Neither a short code nor a page's slug may be this, in any letter case. */
export function isReservedSegment(segment: string): boolean {
  const name = segment.toLowerCase();
  return KEPT_FREE.has(name) || isSiteAddress(`/${name}`);
}

/** `period` is a year or a month, as `2024` or `2024-05`. */
export const periodHref = (period: string) => `/archive/${period.replace('-', '/')}`;

/** `slug` is the author's name through `slugify`. */
export const authorHref = (slug: string) => `/author/${encodeURIComponent(slug)}`;
