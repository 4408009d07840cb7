// The pages that list tags and months.
import { periodHref } from '../../../common/reserved-paths';
import { tagHref } from '../../../common/tags';
import type { MonthCount } from '../archive';
import { layout, titleOf, type SiteContext } from './layout';
import { heading } from './list-pages';
import { markup, type Markup } from './markup';

interface Tile {
  name: string;
  href: string;
  posts?: number;
}

function tiles({ frame }: SiteContext, items: Tile[]): Markup {
  const links = items.map(
    ({ name, href, posts }) =>
      markup`<li><a href="${href}"><bdi>${name}</bdi>${posts !== undefined && markup` <small>${frame.words.count('posts', posts)}</small>`}</a></li>\n`,
  );
  return markup`<ul class="tiles">\n${links}</ul>`;
}

export function tagsPage(site: SiteContext, tags: { name: string; published: number }[]): Markup {
  const { words } = site.frame;
  const items = tags.map(({ name, published }) => ({ name, href: tagHref(name), posts: published }));
  return layout(
    site,
    { title: words.tags, href: '/tags' },
    markup`${heading({ title: words.tags })}\n${tags.length > 0 ? tiles(site, items) : markup`<p>${words.noTags}</p>`}`,
  );
}

/** Months are the Gregorian calendar's, as their addresses are, also where the language has another. */
function periodFormat({ frame }: SiteContext, parts: Intl.DateTimeFormatOptions) {
  const format = new Intl.DateTimeFormat(frame.language, { ...parts, calendar: 'gregory', timeZone: 'UTC' });
  return (period: string) => format.format(Date.parse(period));
}

/** Of a year or a month, given as `2024` or `2024-05`. */
export const periodName = (site: SiteContext, period: string) =>
  periodFormat(site, { year: 'numeric', month: period.includes('-') ? 'long' : undefined })(period);

export function archivePage(
  site: SiteContext,
  months: MonthCount[],
  pages: { title: string; href: string }[],
) {
  const { words } = site.frame;
  const yearName = periodFormat(site, { year: 'numeric' });
  const monthName = periodFormat(site, { month: 'long' });
  const years = [...new Set(months.map(({ month }) => month.slice(0, 4)))].map((year) => {
    const items = months
      .filter(({ month }) => month.startsWith(year))
      .map(({ month, posts }) => ({ name: monthName(month), href: periodHref(month), posts }));
    return markup`<h2 class="year"><a href="${periodHref(year)}">${yearName(year)}</a></h2>\n${tiles(site, items)}\n`;
  });
  const linkedPages = pages.map((page) => ({ name: titleOf(site, page), href: page.href }));
  return layout(
    site,
    { title: words.archive, href: '/archive' },
    markup`${heading({ title: words.archive })}
${years.length > 0 ? years : markup`<p>${words.noPosts}</p>`}
${pages.length > 0 && markup`<h2 class="year">${words.pages}</h2>\n${tiles(site, linkedPages)}`}`,
  );
}
