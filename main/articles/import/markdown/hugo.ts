import path from 'node:path/posix';
import { readDate } from '../../../../common/dates';
import { firstText, listOf, tablesOf, textOf, toSettings, type Settings } from '../front-matter';
import { refuse } from '../item-faults';
import { hugoAddresses, hugoListAddress, isTarget, logicalPath } from './hugo-address';
import { languagesOf, readHugoConfig } from './hugo-config';
import { listContent, type ContentFile } from './hugo-files';
import { nameParts, readText, statedKind, termsOf, usualTags, type Page } from './page';
import { addressOf, isArticleFile, isHtml, mustRead, type SiteFolder } from './site';
import { isOn, visibilityOf } from './visibility';

/** The content as Hugo arranges it. */
interface Tree {
  root: string;
  now: number;
  isConfigured: boolean;
  files: Map<string, ContentFile>;
  /** The folders that have an `index.md`. */
  bundles: Set<string>;
  /** Folder → the front matter of its `_index.md` in each language. */
  sections: Map<string, Map<string, Settings>>;
  /** A page's language and logical path → the file that has them. */
  owners: Map<string, string>;
}

/** From the nearest up to `.`. */
const foldersUpFrom = (folder: string): string[] =>
  folder === '.' ? ['.'] : [folder, ...foldersUpFrom(path.dirname(folder))];

function placeOf(content: ContentFile) {
  const folders = content.folder === '.' ? [] : content.folder.split('/');
  const name = (content.base === 'index' && folders.pop()) || content.base;
  return { content, folders, name };
}

const pageKey = (content: ContentFile) => content.language.code + logicalPath(placeOf(content));

const withParams = (matter: Settings): Settings => new Map([...toSettings(matter.get('params')), ...matter]);

/** The page's own value wins, then that of the nearest section, and within one cascade that of the first entry. */
function withCascade({ sections }: Tree, content: ContentFile, own: Settings): Settings {
  const { language } = content;
  const givers = foldersUpFrom(content.folder).flatMap(
    (folder) => sections.get(folder)?.get(language.code) ?? [],
  );
  const entries = [...givers, language.config]
    .flatMap((giver) => tablesOf(giver.get('cascade')))
    .filter((entry) => isTarget(toSettings(entry.get('target') ?? entry.get('_target')), placeOf(content)));
  return new Map([...entries.reverse(), own].flatMap((settings) => [...withParams(settings)]));
}

const DATE_FIELDS = {
  date: ['date', 'publishdate', 'pubdate', 'published', 'lastmod', 'modified'],
  publishdate: ['publishdate', 'pubdate', 'published', 'date'],
  expirydate: ['expirydate', 'unpublishdate'],
};

/** The configuration's `frontmatter` says which fields each date comes from. */
function dateText(which: keyof typeof DATE_FIELDS, config: Settings, matter: Settings, namedDay: string) {
  const configured = listOf(toSettings(config.get('frontmatter')).get(which)).map((name) =>
    name.toLowerCase(),
  );
  const names = (configured.length > 0 ? configured : [':default']).flatMap((name) => {
    if (name === ':default') return DATE_FIELDS[which];
    if (name === 'publishdate') return ['publishdate', 'pubdate', 'published'];
    return name === 'expirydate' ? DATE_FIELDS.expirydate : name;
  });
  const texts = names.map((name) => (name === ':filename' ? namedDay : firstText(matter, name)));
  // `published` may also be true or false.
  return texts.find((text, index) => (names[index] === 'published' ? /\d{4}/.test(text) : text)) ?? '';
}

function whyUnbuilt(tree: Tree, file: string, content: ContentFile, matter: Settings): string | undefined {
  const { language, folder, base } = content;
  const bundle = foldersUpFrom(folder).findLast((above) => tree.bundles.has(above));
  if (bundle && (bundle !== folder || base !== 'index'))
    return "Hugo makes no page of a file in another page's bundle";
  if (tree.owners.get(pageKey(content)) !== file) return 'Hugo makes this page from another file';
  if (language.isDisabled) return `Its language "${language.code}" is disabled`;
  if (listOf(language.config.get('disablekinds')).includes('page'))
    return "The site's configuration disables pages";
  const outputs = listOf(matter.get('outputs') ?? toSettings(language.config.get('outputs')).get('page'));
  if (outputs.length > 0 && !outputs.some((output) => /^html$/i.test(output)))
    return 'Hugo makes no HTML of it';

  const isHeldBack = (section: Settings) =>
    visibilityOf(new Map([['draft', section.get('draft')]]), buildingOf(content, section, ''), tree.now)
      .status !== 'published';
  const sections = foldersUpFrom(folder).flatMap(
    (above) => tree.sections.get(above)?.get(language.code) ?? [],
  );
  return sections.some(isHeldBack) ? 'Its section is a draft, not yet due or expired' : undefined;
}

function buildingOf({ language: { config, timeZone } }: ContentFile, matter: Settings, namedDay: string) {
  const written =
    dateText('publishdate', config, matter, namedDay) ||
    dateText('date', config, matter, namedDay) ||
    namedDay;
  return {
    date: written ? readDate(written, timeZone) : undefined,
    expiry: isOn(config, 'buildexpired') ? '' : dateText('expirydate', config, matter, namedDay),
    timeZone,
    buildsDrafts: isOn(config, 'builddrafts'),
    buildsFuture: isOn(config, 'buildfuture'),
  };
}

function tagsOf(config: Settings, matter: Settings): string[] {
  const further = [...toSettings(config.get('taxonomies')).values()]
    .map((plural) => textOf(plural).toLowerCase())
    .filter((plural) => !/^(|tags|categories|authors?)$/.test(plural));
  return [...usualTags(matter, false), ...further.flatMap((plural) => termsOf(matter, '', plural, false))];
}

function termAddresses({ language }: ContentFile, matter: Settings) {
  const declared = listOf([...toSettings(language.config.get('taxonomies')).values()]);
  return (declared.length > 0 ? declared : ['tags', 'categories']).flatMap((plural) =>
    termsOf(matter, '', plural.toLowerCase(), false).map((name) => ({
      name,
      address: hugoListAddress(language, plural, name),
    })),
  );
}

function readPage(tree: Tree, file: string): Page {
  const content = tree.files.get(file) as ContentFile;
  const { language } = content;
  if (content.base === '_index') refuse('It is the index of a section, not an article.');
  if (content.base === 'index' && content.folder === '.') refuse('Rubric makes the home page itself.');
  const { matter: own, text } = readText(tree.root, file);
  const matter = withCascade(tree, content, own ?? new Map<string, unknown>());
  const place = placeOf(content);
  const { day, name } = nameParts(`${place.name}.md`);
  if (!own && (isHtml(file) || (!tree.isConfigured && !day)))
    refuse('It has no front matter, so it is not an article.');

  // A date that is taken from the file's name leaves the rest of the name as the slug.
  const takesName = listOf([...toSettings(language.config.get('frontmatter')).values()]).includes(
    ':filename',
  );
  if (day && takesName && !firstText(matter, 'slug')) matter.set('slug', name);
  const building = buildingOf(content, matter, day);
  const written = dateText('date', language.config, matter, day);
  const deepestSection = place.folders.findLastIndex(
    (_, index) =>
      index === 0 || tree.sections.get(place.folders.slice(0, index + 1).join('/'))?.has(language.code),
  );
  const { address, aliases } = hugoAddresses({
    ...place,
    matter,
    sections: place.folders.slice(0, deepestSection + 1),
    day: written ? readDate(written, language.timeZone).day : undefined,
  });
  return {
    file,
    matter,
    text,
    name,
    address,
    aliases,
    stem: nameParts(file).stem,
    // A translation must not take the address of the page that it translates.
    slug: firstText(matter, 'slug') || (language.isDefault ? name : `${name}-${language.code}`),
    kind: statedKind(matter, place.folders[0]) ?? (place.folders.length === 0 ? 'page' : 'post'),
    date: building.date,
    tags: tagsOf(language.config, matter),
    terms: () => termAddresses(content, matter),
    section: hugoListAddress(language, place.folders[0] ?? ''),
    visibility: visibilityOf(
      matter,
      { ...building, unbuilt: whyUnbuilt(tree, file, content, matter) },
      tree.now,
    ),
  };
}

export function readHugoSite(root: string, now: number): SiteFolder {
  const config = readHugoConfig(root);
  const languages = languagesOf(config);
  const { files, folders, leftOut } = listContent(root, config, languages);
  const tree: Tree = {
    root,
    now,
    files,
    isConfigured: config.size > 0,
    bundles: new Set(),
    sections: new Map(),
    owners: new Map(),
  };
  for (const [file, content] of files) {
    if (!isArticleFile(file) && !/\.(adoc|asciidoc|org|rst|pandoc|pdc)$/.test(file)) continue;
    if (content.base === 'index' && (tree.isConfigured || content.folder !== '.'))
      tree.bundles.add(content.folder);
    if (content.base === '_index' && isArticleFile(file)) {
      const matter = mustRead(root, file, () => readText(root, file).matter) ?? new Map<string, unknown>();
      const section = tree.sections.get(content.folder) ?? new Map<string, Settings>();
      tree.sections.set(content.folder, section.set(content.language.code, matter));
    } else if (!tree.owners.has(pageKey(content))) tree.owners.set(pageKey(content), file);
  }
  // Rubric's own addresses start with /posts/, so the pages that had such an address choose first.
  const rank = ({ place, language }: ContentFile) =>
    language.isDefault && place.startsWith('posts/') ? 0 : 1;
  return {
    generator: 'hugo',
    root,
    config,
    leftOut,
    address: addressOf(firstText(config, 'baseurl')),
    contentFolders: folders,
    staticFolders: [...listOf(config.get('staticdir')), 'static', 'assets', ...folders, '.'],
    files: [...files].sort(([, left], [, right]) => rank(left) - rank(right)).map(([file]) => file),
    readPage: (file) => readPage(tree, file),
  };
}
