import path from 'node:path';
import { articlePath, slugify, slugStem } from '../../../../common/slug';
import { firstText, listOf, toSettings } from '../front-matter';
import { termsOf, type Page } from './page';
import type { Site } from './site';

const JEKYLL_STYLES = new Map([
  ['date', '/:categories/:year/:month/:day/:title.html'],
  ['pretty', '/:categories/:year/:month/:day/:title/'],
  ['none', '/:categories/:title.html'],
]);

function patternOf({ generator, config }: Site, { matter, kind, folders, name }: Page): string {
  const own = firstText(matter, 'permalink', 'url');
  if (own && !own.includes('//')) return own;
  // A plain folder was never a site, so links between its files lead to where they will be.
  if (generator === 'none')
    return articlePath(kind, slugStem({ slug: firstText(matter, 'slug') || name, title: '' }));
  if (generator === 'jekyll') {
    const style = firstText(config, 'permalink') || 'date';
    const pattern = JEKYLL_STYLES.get(style) ?? style;
    return kind === 'post'
      ? pattern
      : `/:sections/:filename${/(\.html|:output_ext)$/.test(pattern) ? '.html' : ''}`;
  }
  const permalinks = toSettings(config.get('permalinks'));
  const section = folders[0]?.toLowerCase() ?? '/';
  return (
    firstText(toSettings(permalinks.get('page')), section) ||
    firstText(permalinks, section) ||
    `/:sections/:slugorfilename${firstText(config, 'uglyurls') === 'true' ? '.html' : ''}`
  );
}

/** The address that the generator gave a page; none if its pattern has a part that is not known here. */
export function oldAddress(site: Site, page: Page): string | undefined {
  const { matter, folders, name, stem, date } = page;
  const [year, month, day] = date?.day.split('-') ?? [];
  const [slug, title] = [firstText(matter, 'slug'), slugify(firstText(matter, 'title'), 200)];
  const isJekyll = site.generator === 'jekyll';
  const spell = (text: string) => (isJekyll ? text : text.toLowerCase()).replaceAll(' ', '-');
  const categories = [
    ...folders.slice(0, Math.max(0, folders.indexOf('_posts'))),
    ...termsOf(site, page, 'category', 'categories'),
  ];
  const parts = new Map(
    Object.entries({
      ...{ year, month, day, short_year: year?.slice(2), output_ext: '.html', section: folders[0] ?? '' },
      ...{ i_month: month?.replace(/^0/, ''), i_day: day?.replace(/^0/, '') },
      ...{
        filename: stem,
        contentbasename: stem,
        slugorfilename: slug || stem,
        slugorcontentbasename: slug || stem,
      },
      ...(isJekyll
        ? { title: slug || name, slug: slug || slugify(name, 200) }
        : { title, slug: slug || title }),
      categories: [...new Set(categories.map((category) => category.toLowerCase()))].join('/'),
      sections: folders.join('/'),
    }),
  );
  const pattern = patternOf(site, page);
  const PART = /:([a-z]+(?:_[a-z]+)?)/g;
  if ([...pattern.matchAll(PART)].some(([, part = '']) => parts.get(part) === undefined)) return undefined;
  const address = pattern.replace(PART, (_, part: string) =>
    part === 'categories' ? (parts.get(part) ?? '') : spell(parts.get(part) ?? ''),
  );
  return path.posix.join('/', site.address?.pathname ?? '', address);
}

/** Every address that led to a page. An alias without a leading slash stands beside the page. */
export function oldAddresses(site: Site, page: Page): string[] {
  const own = oldAddress(site, page);
  const aliases = ['aliases', 'redirect_from'].flatMap((name) => listOf(page.matter.get(name)));
  const beside = site.generator === 'jekyll' ? '/' : path.posix.dirname(own ?? '/');
  return [
    ...(own ? [own] : []),
    ...aliases.map((alias) => (/^(\/|https?:)/.test(alias) ? alias : path.posix.join(beside, alias))),
  ];
}
