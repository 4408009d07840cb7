import type { ArticleFields } from '../../../common/article';
import { parseMenu, type MenuItem } from '../../../common/menu';
import type { Frame } from '../frame';
import { FEED_HREF, headOf, type Head } from './head';
import { ICONS } from './icons';
import { markup, type Markup } from './markup';
import { pictureTag, type Pictures } from './pictures';

/** What a page needs to know of the site. */
export interface SiteContext {
  frame: Frame;
  /** What absolute addresses start with. */
  origin: string;
  /** A preview in the window can load no style sheet, and its forms do nothing. */
  preview?: boolean;
  picturesOf: (articles: (ArticleFields & { id: string })[]) => Promise<Pictures>;
}

export const titleOf = ({ frame }: SiteContext, { title }: { title: string }) =>
  title.trim() || frame.words.untitled;

export const isoTime = (seconds: number) => new Date(seconds * 1000).toISOString();

export const dateOf = ({ frame }: SiteContext, seconds: number) =>
  seconds !== 0 && markup`<time datetime="${isoTime(seconds)}">${frame.dates.format(seconds * 1000)}</time>`;

export const byline = (site: SiteContext, { date, author }: { date: number; author: string }) =>
  markup`<p class="byline">${author && markup`<span class="author"><bdi>${author}</bdi></span>`}${dateOf(site, date)}</p>`;

export const firstLetter = (text: string) => /[\p{L}\p{N}]/u.exec(text)?.[0].toUpperCase() ?? '¶';

function headerMenu({ frame }: SiteContext): MenuItem[] {
  const { latest, popular, tags, archive } = frame.words;
  if (frame.headerMenu) return parseMenu(frame.headerMenu);
  return [
    { label: latest, href: '/' },
    { label: popular, href: '/popular' },
    { label: tags, href: '/tags' },
    { label: archive, href: '/archive' },
  ];
}

function footerMenu(site: SiteContext): MenuItem[] {
  const { footerMenu, pages, words } = site.frame;
  if (footerMenu) return parseMenu(footerMenu);
  const linkedPages = pages.map((page) => ({ label: titleOf(site, page), href: page.href }));
  return [...linkedPages, { label: words.feed, href: FEED_HREF }];
}

function menu(name: string, items: MenuItem[], current?: string): Markup {
  const links = items.map(
    ({ label, href }) =>
      markup`<a href="${href}"${href === current && markup` aria-current="page"`}>${label}</a>\n`,
  );
  return markup`<nav class="menu" aria-label="${name}">\n${links}</nav>`;
}

function masthead(site: SiteContext, current?: string): Markup {
  const { title, description, logo, pictures, words } = site.frame;
  const name = logo
    ? pictureTag({ src: logo, alt: title }, pictures, { sizes: '16rem', loading: 'eager' })
    : markup`<bdi>${title}</bdi>`;
  return markup`<header class="masthead">
<a class="skip" href="#content">${words.skip}</a>
<a class="name" href="/">${name}</a>
${current === '/' && description && markup`<p class="tagline"><bdi>${description}</bdi></p>`}
${menu(words.menu, headerMenu(site), current)}
<a class="to-search" href="/search" aria-label="${words.search}" title="${words.search}">${ICONS.search}</a>
</header>`;
}

function colophon(site: SiteContext): Markup {
  const { title, description, words } = site.frame;
  return markup`<footer class="colophon">
<div><div class="name"><bdi>${title}</bdi></div>${description && markup`<p><bdi>${description}</bdi></p>`}</div>
${menu(words.moreLinks, footerMenu(site))}
</footer>`;
}

export const layout = (site: SiteContext, head: Head, content: Markup) => markup`<!doctype html>
<html lang="${site.frame.language}" dir="${site.frame.words.direction}">
<head>
${headOf(site, head)}</head>
<body>
${masthead(site, head.href)}
<main id="content">
${content}
</main>
${colophon(site)}
</body>
</html>
`;

export const messagePage = (site: SiteContext, title: string, message: string, more?: Markup) =>
  layout(
    site,
    { title },
    markup`<div class="message">
<h1>${title}</h1>
<p class="standfirst" dir="auto">${message}</p>
${more}
<p><a href="/">${site.frame.words.toFrontPage}</a></p>
</div>`,
  );
