import { tagHref } from '../../../common/tags';
import type { PublicHeader } from '../../articles/public-articles';
import { byline, layout, tagLinks, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';

export interface Listing {
  posts: PublicHeader[];
  /** From 1. */
  page: number;
  hasMore: boolean;
}

/** A list shows no more of one post's tags. */
const MOST_TAGS = 8;

export const paging = ({ page, hasMore }: Listing, hrefOfPage: (page: number) => string) =>
  (page > 1 || hasMore) &&
  markup`<nav class="paging" aria-label="More posts">
${page > 1 && markup`<a rel="prev" href="${hrefOfPage(page - 1)}">Previous</a>`}
<span>Page ${page}</span>
${hasMore && markup`<a rel="next" href="${hrefOfPage(page + 1)}">Next</a>`}
</nav>`;

function list(site: SiteContext, listing: Listing, hrefOfPage: (page: number) => string): Markup {
  const entries = listing.posts.map(
    (post) => markup`<article class="entry">
<h2 dir="auto"><a href="${post.href}">${titleOf(post)}</a></h2>
${byline(site, post)}
${post.excerpt && markup`<p dir="auto">${post.excerpt}</p>`}
${tagLinks(post.tags.slice(0, MOST_TAGS))}
</article>\n`,
  );
  return markup`${entries}${paging(listing, hrefOfPage)}`;
}

const numbered = (title: string, page: number) => (page > 1 ? `${title}, page ${page}` : title);
const NOTHING_YET = markup`<p>Nothing has been published yet.</p>`;

export function indexPage(site: SiteContext, listing: Listing): Markup {
  const { page, posts } = listing;
  const { description } = site.frame;
  const hrefOfPage = (number: number) => (number > 1 ? `/page/${number}` : '/');
  return layout(
    site,
    { title: page > 1 ? numbered('Latest posts', page) : undefined, href: hrefOfPage(page) },
    markup`<h1>Latest posts</h1>
${description && markup`<p class="lead" dir="auto">${description}</p>`}
${posts.length > 0 ? list(site, listing, hrefOfPage) : NOTHING_YET}`,
  );
}

export const popularPage = (site: SiteContext, listing: Listing) =>
  layout(
    site,
    { title: 'Popular posts', href: '/popular' },
    markup`<h1>Popular posts</h1>
<p class="lead">By likes, comments and views.</p>
${listing.posts.length > 0 ? list(site, listing, (page) => `/search?sort=rank&page=${page}`) : NOTHING_YET}`,
  );

export function tagPage(site: SiteContext, tag: string, listing: Listing): Markup {
  const hrefOfPage = (page: number) => tagHref(tag) + (page > 1 ? `?page=${page}` : '');
  const feed = `${tagHref(tag)}/feed.xml`;
  return layout(
    site,
    {
      title: numbered(tag, listing.page),
      href: hrefOfPage(listing.page),
      more: markup`<link rel="alternate" type="application/atom+xml" title="${tag}" href="${feed}">`,
    },
    markup`<h1 dir="auto">${tag}</h1>
<p class="lead">Posts with this tag. <a href="${feed}">Follow its feed</a></p>
${list(site, listing, hrefOfPage)}`,
  );
}

export function tagsPage(site: SiteContext, tags: { name: string; published: number }[]): Markup {
  const items = tags.map(
    ({ name, published }) =>
      markup`<li><a href="${tagHref(name)}"><bdi>${name}</bdi> <small>${published}</small></a></li>\n`,
  );
  return layout(
    site,
    { title: 'Tags', href: '/tags' },
    markup`<h1>Tags</h1>\n${tags.length > 0 ? markup`<ul class="tags">${items}</ul>` : markup`<p>No post has a tag yet.</p>`}`,
  );
}
