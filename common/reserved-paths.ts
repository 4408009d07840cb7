/** The first segments of the site's own addresses. Neither a short code nor a page may take one. */
const RESERVED_SEGMENTS = new Set([
  ...['posts', 'page', 'tags', 'search', 'popular', 'media', 'assets', 'api', 'health'],
  ...['feed', 'feed.xml', 'feed.json', 'rss', 'rss.xml', 'atom.xml', 'sitemap.xml'],
  ...['robots.txt', 'favicon.ico', '.well-known'],
]);

export const isReservedSegment = (segment: string) => RESERVED_SEGMENTS.has(segment.toLowerCase());
