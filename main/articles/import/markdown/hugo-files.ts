import { statSync } from 'node:fs';
import path from 'node:path';
import { listFiles } from '../files';
import { firstText, listOf, tablesOf, toSettings, type Settings } from '../front-matter';
import type { Remark } from '../source';
import { globPattern, patternOf } from './glob';
import type { Language } from './hugo-config';
import { folderOf, isArticleFile, isWithin, present } from './site';

/** A file where Hugo sees it, in its one tree of content. */
export interface ContentFile {
  /** From the top of the content. */
  place: string;
  /** Its folder there; `.` at the top. */
  folder: string;
  /** Its name without language and extension. */
  base: string;
  language: Language;
}

/** A folder of the site that is part of the content. */
interface Mount {
  source: string;
  /** Where in the content it appears. */
  target: string;
  language?: string;
  /** Of a path within it. */
  lets: (inner: string, isFolder: boolean) => boolean;
}

function mountFilter(mount: Settings): Mount['lets'] {
  const files = listOf(mount.get('files'));
  const compile = (glob: string) => globPattern(glob.replace(/^(! )?\/?/, '/'), 'hugo');
  const included = [
    ...listOf(mount.get('includefiles')),
    ...files.filter((glob) => !glob.startsWith('! ')),
  ].map(compile);
  const excluded = [
    ...listOf(mount.get('excludefiles')),
    ...files.filter((glob) => glob.startsWith('! ')),
  ].map(compile);
  return (inner, isFolder) => {
    const matches = (pattern: RegExp) => pattern.test(`/${inner}`);
    return !excluded.some(matches) && (isFolder || included.length === 0 || included.some(matches));
  };
}

/** Mounts of content take the place of `contentDir`. */
function mountsOf(root: string, config: Settings, languages: Language[]): Mount[] {
  const mounted = tablesOf(toSettings(config.get('module')).get('mounts'))
    .filter((mount) => isWithin('content', folderOf(firstText(mount, 'target'))))
    .map((mount) => {
      const matrix = toSettings(toSettings(mount.get('sites')).get('matrix'));
      return {
        source: folderOf(firstText(mount, 'source')),
        target: path.posix.relative('content', folderOf(firstText(mount, 'target'))),
        language: (firstText(mount, 'lang') || listOf(matrix.get('languages'))[0])?.toLowerCase(),
        lets: mountFilter(mount),
      };
    });
  if (mounted.length > 0) return mounted;
  const usual = config.size === 0 && !present(root, ['content']) ? '.' : 'content';
  const mounts = languages.map(({ code, config: own }) => ({
    source: folderOf(firstText(own, 'contentdir') || usual),
    target: '',
    language: code,
    lets: () => true,
  }));
  return mounts.filter((mount) => mounts.find(({ source }) => source === mount.source) === mount);
}

/** Go's patterns carry their flags in front. */
const ignorePatterns = (config: Settings) =>
  listOf(config.get('ignorefiles')).map((source) =>
    patternOf(
      source.replace('(?i)', '').replace(/\\A/g, '^').replace(/\\z/g, '$'),
      source.includes('(?i)') ? 'i' : '',
    ),
  );

function contentFile(place: string, languages: [Language, ...Language[]], mount: Mount): ContentFile {
  const stem = path.posix.basename(place).replace(/\.\w+$/, '');
  const named = languages.find(({ code }) => stem.toLowerCase().endsWith(`.${code}`));
  return {
    place,
    folder: path.posix.dirname(place),
    base: named ? stem.slice(0, -named.code.length - 1) : stem,
    language: named ?? languages.find(({ code }) => code === mount.language) ?? languages[0],
  };
}

/** The files of the content by their paths from the root, and what the configuration keeps out of it. */
export function listContent(root: string, config: Settings, languages: [Language, ...Language[]]) {
  const mounts = mountsOf(root, config, languages);
  const ignored = ignorePatterns(config);
  const files = new Map<string, ContentFile>();
  const leftOut: Remark[] = [];

  for (const mount of mounts) {
    const within = (file: string) => path.posix.relative(mount.source, file);
    const isRead = (file: string, isFolder = false) => {
      const name = path.posix.basename(file);
      const absolute = path.posix.join(root.replaceAll(path.sep, '/'), file);
      const isKept =
        !/^#|~$|^node_modules$/.test(name) &&
        !ignored.some((pattern) => pattern.test(absolute)) &&
        mount.lets(within(file), isFolder);
      if (!isKept && (isFolder || isArticleFile(file)))
        leftOut.push({ item: file, reason: "Hugo ignores it, by its name or by the site's configuration." });
      return isKept;
    };
    if (isWithin('..', mount.source)) {
      leftOut.push({ item: mount.source, reason: 'It lies outside the site, so it is not read.' });
      continue;
    }
    const found = statSync(path.join(root, mount.source), { throwIfNoEntry: false });
    if (!found) continue;
    const listed = found.isDirectory()
      ? listFiles(root, mount.source, (folder) => isRead(folder, true))
      : [mount.source];
    for (const file of listed)
      if (isRead(file))
        files.set(file, contentFile(path.posix.join(mount.target, within(file)), languages, mount));
  }
  // What one mount keeps out, another may bring.
  const isBrought = (item: string) =>
    files.has(item) || mounts.some(({ source }) => source === item && !source.startsWith('..'));
  return {
    files,
    folders: mounts.map(({ source }) => source),
    leftOut: leftOut.filter(({ item }) => !isBrought(item)),
  };
}
