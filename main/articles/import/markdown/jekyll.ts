import { readFileSync } from 'node:fs';
import path from 'node:path';
import { clockIn, readDate } from '../../../../common/dates';
import { firstText, listOf, mergeSettings, tablesOf, toSettings, type Settings } from '../front-matter';
import { refuse } from '../item-faults';
import { globPattern } from './glob';
import { jekyllAddress } from './jekyll-address';
import { collectionsOf, listJekyllFiles, type JekyllFile } from './jekyll-files';
import { nameParts, readText, statedAliases, termsOf, type Page } from './page';
import { addressOf, folderOf, isWithin, present, readConfig, timeZoneOf, type SiteFolder } from './site';
import { isOn, visibilityOf } from './visibility';

export const JEKYLL_CONFIGS = ['_config.yml', '_config.yaml', '_config.toml'];

interface Default {
  path: string;
  /** Empty for all. */
  type: string;
  covers: (place: string) => boolean;
  values: Settings;
}

function defaultsOf(config: Settings): Default[] {
  const collectionsFolder = `${firstText(config, 'collections_dir')}/`;
  return tablesOf(config.get('defaults')).map((entry) => {
    const scope = toSettings(entry.get('scope'));
    const written = firstText(scope, 'path');
    const start = written.startsWith(collectionsFolder) ? written.slice(collectionsFolder.length) : written;
    // Jekyll takes whatever starts with a path that the glob finds.
    const glob = start.includes('*') && globPattern(`${start.replaceAll('**/', '{**/,}')}**`, 'hugo');
    return {
      path: written.replace(/^\//, ''),
      type: firstText(scope, 'type').replace(/^(page|post|draft)$/, '$1s'),
      covers: (place) => (glob ? glob.test(place) : place.startsWith(start)),
      values: toSettings(entry.get('values')),
    };
  });
}

/** The longer path wins. Of two as long, the one with a type does, and else the later. */
function defaultsFor(defaults: Default[], { type, place }: JekyllFile): Settings {
  let values: Settings = new Map();
  let winner: Default | undefined;
  for (const entry of defaults) {
    if (!['', type === 'drafts' ? 'posts' : type].includes(entry.type) || !entry.covers(place)) continue;
    const lead = winner ? entry.path.length - winner.path.length : 1;
    const wins = lead === 0 ? entry.type !== '' || !winner?.type : lead > 0;
    values = wins ? mergeSettings(values, entry.values) : mergeSettings(entry.values, values);
    if (wins) winner = entry;
  }
  return values;
}

interface Jekyll {
  root: string;
  now: number;
  config: Settings;
  defaults: Default[];
  timeZone?: string;
}

function whyUnbuilt(
  { root, config }: Jekyll,
  file: string,
  { type, place, unbuilt }: JekyllFile,
): string | undefined {
  if (unbuilt) return unbuilt;
  const extensions = (firstText(config, 'markdown_ext') || 'markdown,mkdown,mkdn,mkd,md')
    .toLowerCase()
    .split(',');
  if (![...extensions, 'html', 'htm'].includes(path.extname(file).slice(1).toLowerCase()))
    return 'Jekyll does not take its extension for Markdown';
  if (type === 'posts' || type === 'drafts') {
    if (Number(firstText(config, 'limit_posts')) > 0)
      return 'The site shows only its latest posts (limit_posts)';
    // Hexo lays out its sites as Jekyll does, but needs no dates in names.
    const isNamedRight =
      type === 'drafts' || config.has('source_dir') || /\/\d{2,4}-\d\d?-\d\d?-[^/]*$/.test(place);
    return isNamedRight ? undefined : 'Jekyll builds a post only if its name starts with a date and a dash';
  }
  const collection = place.startsWith(`_${type}/`) && collectionsOf(config).get(type);
  if (collection && !isOn(collection, 'output')) return 'Jekyll makes no pages of its collection';
  const start = readFileSync(path.join(root, file), 'utf8').replace(/^\ufeff/, '');
  return start.startsWith('---') ? undefined : 'Jekyll takes only YAML on the first line for front matter';
}

function readPage(jekyll: Jekyll, file: string, sorted: JekyllFile): Page {
  const { root, config, timeZone } = jekyll;
  const { type, place } = sorted;
  const isPost = type === 'posts' || type === 'drafts';
  const { matter: own, text } = readText(root, file);
  const { folders, stem, day, name } = nameParts(place);
  if (!own && !isPost) refuse('It has no front matter, so it is not an article.');
  if (type === 'pages' && /^(index|404)$/.test(stem))
    refuse('Rubric makes the home page and the error page itself.');

  const given = defaultsFor(jekyll.defaults, sorted);
  const isPlainPage = type === 'pages' && !collectionsOf(config).has(type);
  // Jekyll asks only a page itself whether it is published.
  if (isPlainPage) given.delete('published');
  const matter = mergeSettings(given, own ?? new Map<string, unknown>());
  const written = firstText(matter, 'date') || day;
  // Ruby's YAML takes a full time without an offset to be in UTC.
  const date = written ? readDate(written, /\d:\d\d:\d\d$/.test(written) ? 'UTC' : timeZone) : undefined;
  const above = isPost ? folders.slice(0, Math.max(0, folders.indexOf(`_${type}`))) : [];
  const categoriesIn = (settings: Settings) => {
    const value = settings.get('categories');
    return Array.isArray(value) ? listOf(value) : listOf(firstText(settings, 'categories').split(/\s+/));
  };
  const categories = [
    ...above,
    ...categoriesIn(given),
    ...categoriesIn(matter),
    ...listOf(matter.get('category')),
  ];

  const base = firstText(config, 'baseurl');
  // Without a time zone, the day is that of the computer that built the site: a server in UTC, or the writer's own.
  const clocks = date
    ? [clockIn(date.time, timeZone), ...(timeZone ? [] : [`${date.day}T00:00:00`])]
    : [undefined];
  const addresses = clocks.flatMap(
    (clock) => jekyllAddress(config, { ...sorted, matter, categories, clock }) ?? [],
  );
  const withBase = (address: string) =>
    /^https?:/.test(address) ? address : path.posix.join('/', base, address);
  // Servers for Jekyll's sites answer both with the extension and without.
  const otherSpelling = (address: string) =>
    /(\/|\.html)$/.test(address) ? address.replace(/(\/index)?\.html$/, '') : `${address}.html`;
  const spellings = [...addresses, ...addresses.map(otherSpelling)];
  const [address, ...aliases] = new Set([...spellings, ...statedAliases(matter)].map(withBase));

  const isUnshownDraft = type === 'drafts' && !isOn(config, 'show_drafts');
  const visibility = visibilityOf(
    matter,
    {
      date,
      timeZone,
      unbuilt: whyUnbuilt(jekyll, file, sorted),
      expiry: firstText(matter, 'expirydate', 'unpublishdate'),
      buildsDrafts: isOn(config, 'unpublished') && !isOn(matter, 'draft'),
      buildsFuture: isOn(config, 'future') || isPlainPage,
    },
    jekyll.now,
  );
  return {
    file,
    matter,
    text,
    name,
    stem,
    date,
    address,
    aliases,
    slug: firstText(matter, 'slug') || name,
    kind: isPost ? 'post' : 'page',
    tags: [
      ...termsOf(matter, 'tag', 'tags', true),
      ...above,
      ...termsOf(matter, 'category', 'categories', true),
    ],
    visibility: isUnshownDraft ? { status: 'draft' } : visibility,
  };
}

export function readJekyllSite(root: string, now: number): SiteFolder {
  const configFile = present(root, JEKYLL_CONFIGS);
  const config = configFile ? readConfig(root, configFile) : new Map<string, unknown>();
  const source = folderOf(firstText(config, 'source'));
  if (isWithin('..', source)) refuse(`The site's source folder "${source}" lies outside ${root}.`);
  const { files, leftOut } = listJekyllFiles(root, source, config);
  const jekyll = { root, now, config, defaults: defaultsOf(config), timeZone: timeZoneOf(config) };
  return {
    generator: 'jekyll',
    root,
    config,
    leftOut,
    address: addressOf(firstText(config, 'url') + firstText(config, 'baseurl')),
    contentFolders: [source],
    staticFolders: [source, 'static', 'assets'],
    files: [...files.keys()],
    readPage: (file) => readPage(jekyll, file, files.get(file) as JekyllFile),
  };
}
