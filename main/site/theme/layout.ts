import { createHash } from 'node:crypto';
import type { ArticleFields } from '../../../common/article';
import { tagHref } from '../../../common/tags';
import type { Frame } from '../frame';
import blockStyles from './blocks.css?raw';
import cardStyles from './cards.css?raw';
import { Markup, markup } from './markup';
import type { Pictures } from './pictures';
import proseStyles from './prose.css?raw';
import siteStyles from './site.css?raw';

const styleSheet = siteStyles + proseStyles + blockStyles + cardStyles;

export const STYLE_SHEET = {
  text: styleSheet,
  /** Named by its content, so browsers keep it for good. */
  href: `/assets/site-${createHash('sha1').update(styleSheet).digest('hex').slice(0, 10)}.css`,
};

export const FEED_HREF = '/feed.xml';

/** What a page needs to know of the site. */
export interface SiteContext {
  frame: Frame;
  /** What absolute addresses start with. */
  origin: string;
  /** The editor's preview can load no style sheet, and its forms do nothing. */
  preview?: boolean;
  picturesOf: (articles: (ArticleFields & { id: string })[]) => Promise<Pictures>;
}

interface Head {
  /** None for the front page. */
  title?: string;
  description?: string;
  /** The page's own address. Search engines are asked to leave out a page without one. */
  href?: string;
  type?: 'article';
  more?: Markup;
}

const SECTIONS = Object.entries({
  '/': 'Latest',
  '/popular': 'Popular',
  '/tags': 'Tags',
  '/search': 'Search',
});

export const titleOf = ({ title }: { title: string }) => title.trim() || 'Untitled';

export const isoTime = (seconds: number) => new Date(seconds * 1000).toISOString();

const dateOf = ({ frame }: SiteContext, seconds: number) =>
  markup`<time datetime="${isoTime(seconds)}">${frame.dates.format(seconds * 1000)}</time>`;

export const byline = (site: SiteContext, { date, author }: { date: number; author: string }) =>
  markup`<p class="byline">${date !== 0 && dateOf(site, date)}${author && markup` <bdi>${author}</bdi>`}</p>`;

export const tagLinks = (tags: string[]) =>
  tags.length > 0 &&
  markup`<ul class="tags" aria-label="Tags">${tags.map((tag) => markup`<li><a href="${tagHref(tag)}" dir="auto">${tag}</a></li>`)}</ul>`;

export function layout({ frame, origin, preview }: SiteContext, head: Head, content: Markup): Markup {
  const { title, href, description = frame.description } = head;
  const link = (to: string, label: string) =>
    markup`<a href="${to}"${to === href && markup` aria-current="page"`}>${label}</a>\n`;
  return markup`<!doctype html>
<html lang="${frame.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title === undefined ? frame.title : `${title} · ${frame.title}`}</title>
${preview ? markup`<style>${new Markup(styleSheet)}</style>` : markup`<link rel="stylesheet" href="${STYLE_SHEET.href}">`}
<link rel="icon" href="data:,">
<link rel="alternate" type="application/atom+xml" title="${frame.title}" href="${FEED_HREF}">
${href ? markup`<link rel="canonical" href="${origin + href}">\n<meta property="og:url" content="${origin + href}">` : markup`<meta name="robots" content="noindex">`}
<meta property="og:site_name" content="${frame.title}">
<meta property="og:title" content="${title ?? frame.title}">
<meta property="og:type" content="${head.type ?? 'website'}">
${description && markup`<meta name="description" content="${description}">\n<meta property="og:description" content="${description}">`}
${head.more}
</head>
<body>
<header class="masthead">
<a class="skip" href="#content">Skip to the content</a>
<a class="name" href="/" dir="auto">${frame.title}</a>
<nav aria-label="Site">${SECTIONS.map(([to, label]) => link(to, label))}</nav>
</header>
<main id="content">
${content}
</main>
<footer class="colophon">
<nav aria-label="Pages">${frame.pages.map((page) => link(page.href, titleOf(page)))}${link(FEED_HREF, 'Feed')}</nav>
</footer>
</body>
</html>
`;
}

export const messagePage = (site: SiteContext, title: string, message: string) =>
  layout(
    site,
    { title },
    markup`<h1>${title}</h1>\n<p>${message}</p>\n<p><a href="/">Go to the latest posts</a></p>`,
  );
