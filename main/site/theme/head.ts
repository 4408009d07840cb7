// What a page tells browsers, search engines and the programs that draw a shared link.
import { mediaPath, parseMediaPath } from '../../../common/media';
import { preloadedFonts } from './fonts';
import type { SiteContext } from './layout';
import { Markup, markup } from './markup';
import { shareAddress, type SharedPicture } from './pictures';

export const FEED_HREF = '/feed.xml';

export interface Head {
  /** None for the front page. */
  title?: string;
  description?: string;
  /** The page's own address. Search engines are asked to leave out a page without one. */
  href?: string;
  noindex?: boolean;
  type?: 'article';
  /** For a share card. Without one, the card has the site's icon or logo. */
  picture?: SharedPicture;
  /** A schema.org description of the page. */
  data?: object;
  hasProse?: boolean;
  more?: Markup;
}

export const property = (name: string, content: string | number | undefined) =>
  !!content && markup`<meta property="${name}" content="${content}">\n`;

/** With every `<` escaped, no text can end the element or open a comment in it. Browsers do not run it. */
function structuredData(data: object): Markup {
  const json = JSON.stringify({ '@context': 'https://schema.org', ...data }).replaceAll('<', '\\u003c');
  return markup`<script type="application/ld+json">${new Markup(json)}</script>\n`;
}

/** A tab needs no more than the narrowest form. */
function iconLinks({ frame }: SiteContext): Markup {
  if (!frame.icon) {
    const dot = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="3" fill="${frame.accent}"/></svg>`;
    return markup`<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(dot)}">`;
  }
  const name = parseMediaPath(frame.icon)?.name ?? '';
  const small = frame.pictures.get(name)?.forms.includes('480.webp')
    ? mediaPath(name, '480.webp')
    : frame.icon;
  return markup`<link rel="icon" href="${small}">\n<link rel="apple-touch-icon" href="${frame.icon}">`;
}

/** The absolute address of the site's icon or logo. */
export function emblemOf({ frame, origin }: SiteContext): string | undefined {
  const address = frame.icon || frame.logo;
  return address ? URL.parse(shareAddress(frame.pictures, address), origin)?.href : undefined;
}

function shareCard(site: SiteContext, { title, href, type, picture }: Head, description: string) {
  return markup`${[
    property('og:site_name', site.frame.title),
    property('og:title', title ?? site.frame.title),
    property('og:type', type ?? 'website'),
    property('og:url', href && site.origin + href),
    property('og:description', description),
    property('og:image', picture?.address ?? emblemOf(site)),
    property('og:image:alt', picture?.alt),
    property('og:image:width', picture?.width),
    property('og:image:height', picture?.height),
  ]}<meta name="twitter:card" content="${picture ? 'summary_large_image' : 'summary'}">`;
}

function styleLinks({ frame }: SiteContext, hasProse = false): Markup {
  const fonts = preloadedFonts(frame.typeface, hasProse).map(
    (href) => markup`<link rel="preload" href="${href}" as="font" type="font/woff2" crossorigin>\n`,
  );
  return markup`${fonts}<link rel="stylesheet" href="${frame.styleSheet.href}">`;
}

export function headOf(site: SiteContext, head: Head): Markup {
  const { frame, origin, preview } = site;
  const { title, href, noindex, data } = head;
  const description = head.description || frame.description;
  return markup`<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title === undefined ? frame.title : `${title} · ${frame.title}`}</title>
${!preview && styleLinks(site, head.hasProse)}
${iconLinks(site)}
<link rel="alternate" type="application/atom+xml" title="${frame.title}" href="${FEED_HREF}">
${href && markup`<link rel="canonical" href="${origin + href}">`}
<meta name="robots" content="${noindex || !href ? 'noindex' : 'max-image-preview:large'}">
${description && markup`<meta name="description" content="${description}">`}
${shareCard(site, head, description)}
${head.more}${data && !preview && structuredData(data)}`;
}
