import type { Article } from '../../../common/article';
import { hrefOf, openingOf } from '../../articles/public-articles';
import { isoTime, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';
import { coverHtml, withFeedPictures } from './pictures';
import { safeBody } from './safe-body';

const DECLARATION = markup`<?xml version="1.0" encoding="utf-8"?>`;
const SITEMAPS = 'http://www.sitemaps.org/schemas/sitemap/0.9';

/** A post whose body would take a feed past this has only its summary there. */
const MOST_FEED_CHARACTERS = 4_000_000;

export const lastChangeOf = ({ date, updated }: Pick<Article, 'date' | 'updated'>) => Math.max(date, updated);

/** An entry's id is not its address, so a new slug does not bring the post to subscribers a second time. */
async function entry(site: SiteContext, post: Article, inFull: boolean) {
  const { origin, picturesOf } = site;
  const address = origin + hrefOf(post);
  const safe =
    inFull &&
    withFeedPictures(await safeBody(coverHtml(post.cover) + post.body, address), await picturesOf([post]));
  // Escaping can make a body six times as long, and the feed escapes it once more.
  const body = safe && safe.text.length <= 2 * MOST_FEED_CHARACTERS && safe;
  const summary = post.excerpt || (!body && openingOf(post.body));
  return markup`<entry>
<id>${origin}/#${encodeURIComponent(post.id)}</id>
<title>${titleOf(site, post)}</title>
<link rel="alternate" type="text/html" href="${address}"/>
<published>${isoTime(post.date)}</published>
<updated>${isoTime(lastChangeOf(post))}</updated>
${post.author && markup`<author><name>${post.author}</name></author>`}
${post.tags.map((tag) => markup`<category term="${tag}"/>`)}
${summary && markup`<summary>${summary}</summary>`}
${body && markup`<content type="html">${body.text}</content>`}
</entry>\n`;
}

export async function atomFeed(
  site: SiteContext,
  about: { title: string; href: string; self: string },
  posts: Article[],
): Promise<Markup> {
  const { origin, frame } = site;
  const entries: Markup[] = [];
  let room = MOST_FEED_CHARACTERS;
  for (const post of posts) {
    const inFull = post.body.length <= room;
    if (inFull) room -= post.body.length;
    entries.push(await entry(site, post, inFull));
  }
  return markup`${DECLARATION}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="${frame.language}">
<id>${origin + about.self}</id>
<title>${about.title}</title>
${frame.description && markup`<subtitle>${frame.description}</subtitle>`}
<link rel="self" type="application/atom+xml" href="${origin + about.self}"/>
<link rel="alternate" type="text/html" href="${origin + about.href}"/>
<updated>${isoTime(Math.max(0, ...posts.map(lastChangeOf)))}</updated>
<author><name>${frame.title}</name></author>
${entries}</feed>
`;
}

export const sitemap = (
  { origin }: SiteContext,
  pages: { href: string; changed?: number }[],
) => markup`${DECLARATION}
<urlset xmlns="${SITEMAPS}">
${pages.map(({ href, changed }) => markup`<url><loc>${origin + href}</loc>${!!changed && markup`<lastmod>${isoTime(changed)}</lastmod>`}</url>\n`)}</urlset>
`;

export const sitemapIndex = ({ origin }: SiteContext, hrefs: string[]) => markup`${DECLARATION}
<sitemapindex xmlns="${SITEMAPS}">
${hrefs.map((href) => markup`<sitemap><loc>${origin + href}</loc></sitemap>\n`)}</sitemapindex>
`;
