import path from 'node:path';
import { ARTICLE_LIMITS, type Kind } from '../../../../common/article';
import { readDate, type SpelledDate } from '../dates';
import { decodeText, readInside } from '../files';
import { firstText, listOf, splitFrontMatter, textOf, toSettings, type Settings } from '../front-matter';
import { isWithin, type Site } from './site';

/** One file of a site, with what its name and front matter say. */
export interface Page {
  file: string;
  /** With the site's defaults. */
  matter: Settings;
  hasMatter: boolean;
  text: string;
  kind: Kind;
  /** The folders between the site's content and the page. That of a Hugo bundle is its name instead. */
  folders: string[];
  /** The file's name, less its date and extension. */
  name: string;
  /** The same with the date. */
  stem: string;
  date?: SpelledDate;
}

export const readText = ({ root }: Site, file: string) =>
  splitFrontMatter(decodeText(readInside(root, path.join(root, file), ARTICLE_LIMITS.bodyBytes)));

/** Front matter that a Jekyll configuration or a Hugo section gives to the files within a folder. */
export interface Default {
  folder: string;
  /** Jekyll's `posts`, `drafts` or `pages`; empty for all. */
  type: string;
  values: Settings;
}

export const jekyllDefaults = ({ config }: Site): Default[] =>
  [config.get('defaults') ?? []].flat().map((entry) => {
    const [scope, values] = [toSettings(toSettings(entry).get('scope')), toSettings(entry).get('values')];
    const folder = path.posix.join('.', firstText(scope, 'path'), '.');
    return { folder, type: firstText(scope, 'type'), values: toSettings(values) };
  });

/** An entry with a target applies only to some pages, so of those only `draft` is followed, to be on the safe side. */
export const cascadeOf = (folder: string, matter?: Settings): Default[] =>
  [matter?.get('cascade') ?? []].flat().map((entry) => {
    const values = toSettings(entry);
    const isTargeted = values.has('target') || values.has('_target');
    const followed = [...values].filter(
      ([name, value]) => !isTargeted || (name === 'draft' && textOf(value) === 'true'),
    );
    return { folder, type: '', values: new Map(followed) };
  });

function kindOf({ generator }: Site, matter: Settings, folders: string[], type: string): Kind {
  if (generator === 'jekyll') return type === 'pages' ? 'page' : 'post';
  const said = firstText(matter, 'type', 'layout').toLowerCase();
  if (/^(posts?|blog)$/.test(said)) return 'post';
  const isAtTop = generator === 'hugo' && folders.length === 0;
  return isAtTop || [said, folders[0]].some((name) => /^_?pages?$/.test(name ?? '')) ? 'page' : 'post';
}

export function readPage(site: Site, defaults: Default[], file: string): Page {
  const { matter: own, text } = readText(site, file);
  const folders = path.posix.relative(site.content, file).split('/');
  let stem = (folders.pop() ?? '').replace(/\.\w+$/, '');
  if (/^index(\.[\w-]+)?$/.test(stem))
    stem =
      (folders.pop() ?? (site.generator === 'none' ? path.basename(site.root) : 'index')) + stem.slice(5);
  const [, namedDay = '', name = stem] = /^(\d{4}-\d\d?-\d\d?)(?:[-_ ](.+))?$/s.exec(stem) ?? [];

  const type = /\/_(posts|drafts)\//.exec(`/${path.basename(site.root)}/${file}`)?.[1] ?? 'pages';
  const given = defaults.filter(
    (entry) => isWithin(entry.folder, file) && ['', type, type === 'drafts' && 'posts'].includes(entry.type),
  );
  const matter = new Map([
    ...given.flatMap(({ values }) => [...values]),
    ...toSettings(own?.get('params')),
    ...(own ?? []),
  ]);
  if (type === 'drafts') matter.set('draft', 'true');
  // Hugo also takes a date under the name `published`.
  const published = /\d{4}/.test(firstText(matter, 'published')) ? ['published'] : [];
  const date = firstText(matter, 'publishdate', 'pubdate', ...published, 'date') || namedDay;
  return {
    ...{ file, matter, text, folders, name, stem, hasMatter: own !== undefined },
    kind: kindOf(site, matter, folders, type),
    date: date ? readDate(date, site.timeZone) : undefined,
  };
}

/** A string is parted at commas or semicolons. Without any it is one term to Hugo, and one a word to Jekyll. */
export function termsOf({ generator }: Site, { matter }: Page, one: string, many: string): string[] {
  const [value, text] = [matter.get(many), firstText(matter, many)];
  const parted = text.split(generator === 'hugo' || /[,;]/.test(text) ? /[,;]/ : /\s+/);
  return [...listOf(matter.get(one)), ...listOf(Array.isArray(value) ? value : parted)];
}
