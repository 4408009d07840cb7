// What a site has besides its pages: settings, and the addresses of its lists.
import { join } from 'node:path/posix';
import type { SiteSettings } from '../../../../common/site-settings';
import { slugify } from '../../../../common/slug';
import { foldTag } from '../../../../common/tags';
import { firstText, listOf, tablesOf, toSettings, type Settings } from '../front-matter';
import { homeRedirect, tagRedirect } from '../old-addresses';
import type { SourceEntry } from '../source';
import { menuSetting } from '../store-settings';
import { languagesOf } from './hugo-config';
import type { Page } from './page';
import type { SiteFolder } from './site';
import { baseOf } from './site-files';

function menuOf(config: Settings, name: string): string {
  const entries = tablesOf(toSettings(config.get('menus') ?? config.get('menu')).get(name));
  const weightOf = (entry: Settings) => Number(firstText(entry, 'weight')) || Infinity;
  return menuSetting(
    entries
      .filter((entry) => !entry.has('parent'))
      .sort((left, right) => weightOf(left) - weightOf(right) || 0)
      .map((entry) => {
        const address = firstText(entry, 'url', 'pageref');
        const href = /^(\w+:|#|$)/.test(address) ? address : join('/', address);
        return { label: firstText(entry, 'name', 'title'), href };
      }),
  );
}

export function settingsOf(site: SiteFolder): Partial<SiteSettings> {
  const [language] = site.generator === 'hugo' ? languagesOf(site.config) : [];
  const config = language?.config ?? site.config;
  const stated = firstText(config, 'languagecode', 'locale', 'lang', 'language', 'defaultcontentlanguage');
  return {
    title: firstText(config, 'title'),
    description:
      firstText(config, 'description') || firstText(toSettings(config.get('params')), 'description'),
    language: stated.replace('_', '-'),
    headerMenu: menuOf(config, 'main'),
    footerMenu: menuOf(config, 'footer'),
  };
}

/** Gives a function that hands over, once each, the addresses of the lists that a published page was in. */
export function listAddresses(site: SiteFolder) {
  const seen = new Set<string>();
  const base = baseOf(site);
  const archives = toSettings(toSettings(site.config.get('jekyll-archives')).get('permalinks'));

  /** Jekyll itself has no pages for terms. These are the addresses that its plugin and its themes use. */
  function jekyllTerms({ tags }: Page) {
    const patterns = [
      ...listOf([archives.get('tag'), archives.get('category')]),
      '/tags/:name',
      '/tag/:name',
      '/categories/:name',
      '/category/:name',
    ];
    return tags
      .filter((name) => !seen.has(name) && seen.add(name))
      .flatMap((name) =>
        patterns.map((pattern) => ({
          name,
          address: join(
            base,
            pattern.replace(':name', () => slugify(name)),
          ),
        })),
      );
  }

  return function* (page: Page): Generator<SourceEntry> {
    if (site.generator === 'none' || page.kind !== 'post') return;
    for (const { address, name } of page.terms?.() ?? jekyllTerms(page)) {
      if (seen.has(address)) continue;
      seen.add(address);
      const isKnownByShape = ['tag', 'category', 'categories'].some(
        (folder) => address.replace(/\/$/, '') === `/${folder}/${foldTag(name)}`,
      );
      if (!isKnownByShape) yield* tagRedirect(address, name);
    }
    for (const address of [base, page.section ?? base]) {
      if (!seen.has(address)) yield* homeRedirect(address);
      seen.add(address);
    }
  };
}
