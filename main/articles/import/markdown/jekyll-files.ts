import { existsSync } from 'node:fs';
import path from 'node:path';
import { listFiles } from '../files';
import { firstText, listOf, toSettings, type Settings } from '../front-matter';
import type { Remark } from '../source';
import { globPattern } from './glob';
import { folderOf, isArticleFile, isWithin } from './site';

const { posix } = path;

/** A file as Jekyll sorts it. */
export interface JekyllFile {
  /** `posts`, `drafts`, `pages`, or the name of a collection. */
  type: string;
  /** Its path from the source folder, less the folder of the collections. Defaults go by it. */
  place: string;
  /** Why Jekyll passes over it. */
  unbuilt?: string;
}

const ALWAYS_EXCLUDED = [
  'gemfiles',
  'node_modules',
  'vendor/bundle/',
  'vendor/cache/',
  'vendor/gems/',
  'vendor/ruby/',
];
const MACHINERY = /^(_(site|layouts|includes|sass|data|plugins)|vendor|node_modules)$/;

/** A pattern picks a path that it matches as a glob, and also any path that merely starts with it. */
function pathMatcher(patterns: string[]) {
  const rules = patterns.map((written) => {
    const start = written.replace(/^\//, '');
    return { start, glob: globPattern(start, 'fnmatch') };
  });
  return (place: string) =>
    rules.some(({ start, glob }) => `${place}/`.startsWith(start) || glob.test(place));
}

export function collectionsOf(config: Settings): Map<string, Settings> {
  const declared = config.get('collections');
  if (Array.isArray(declared)) return new Map(listOf(declared).map((name) => [name, toSettings({})]));
  return new Map([...toSettings(declared)].map(([name, settings]) => [name, toSettings(settings)]));
}

/** The files below `source` by their paths from the root, and what Jekyll does not look at. */
export function listJekyllFiles(root: string, source: string, config: Settings) {
  const included = listOf(config.get('include'));
  const isIncluded = pathMatcher(included);
  const isExcluded = pathMatcher(
    [...listOf(config.get('exclude')), ...ALWAYS_EXCLUDED].filter((pattern) => !included.includes(pattern)),
  );
  const collections = collectionsOf(config);
  const collectionsFolder = folderOf(firstText(config, 'collections_dir'));
  const destination = folderOf(firstText(config, 'destination') || '_site');
  const leftOut: Remark[] = [];
  const placeOf = (file: string) => posix.relative(source, file);
  function leaveOut(item: string, reason: string) {
    if (!MACHINERY.test(posix.basename(item))) leftOut.push({ item, reason });
    return false;
  }

  /** The folder of posts, drafts or a collection that a path is in, with its type and the path from there. */
  function collectionAround(place: string) {
    const names = place.split('/');
    const index = names.findIndex(
      (name, at) =>
        /^_(posts|drafts)$/.test(name) ||
        (name.startsWith('_') &&
          collections.has(name.slice(1).toLowerCase()) &&
          posix.join('.', ...names.slice(0, at)) === collectionsFolder),
    );
    if (index < 0) return undefined;
    return { type: names[index]?.slice(1).toLowerCase() ?? '', inner: names.slice(index + 1).join('/') };
  }

  /** In a collection Jekyll judges each file by its path from there, and elsewhere each folder on the way too. */
  function isRead(file: string, isFolder: boolean): boolean {
    const place = placeOf(file);
    const name = posix.basename(place);
    const collection = collectionAround(place);
    if (file === destination) return false;
    if (isFolder && collection) return true;
    const entry = collection?.inner ?? name;
    if (isIncluded(entry) || isIncluded(name) || included.includes(place)) return true;
    if (isFolder && included.some((other) => isWithin(place, other) && isArticleFile(other))) return true;
    if (!isFolder && !isArticleFile(file)) return !isExcluded(place);
    const isOutOfCollections = collection && isExcluded(posix.relative(collectionsFolder, place));
    if (isExcluded(place) || isOutOfCollections)
      return leaveOut(file, "The site's configuration excludes it.");
    // A folder of pages that Jekyll was not told of is still its owner's writing, and comes in as drafts.
    if (isFolder && name === '_pages') return true;
    if (/^[_#~]/.test(entry) || /^[_#~]/.test(name))
      return leaveOut(file, 'Jekyll passes over names that start with _, # or ~.');
    return true;
  }

  /** Of a file in a folder that was entered only for the sake of other files. */
  function isInUnreadFolder(place: string): boolean {
    const folders = place.split('/').slice(0, -1);
    const end = folders.findIndex((_, at) => collectionAround(folders.slice(0, at + 1).join('/')));
    return folders
      .slice(0, end < 0 ? undefined : end)
      .some(
        (name, at) =>
          !isIncluded(name) && (/^[_#~]/.test(name) || isExcluded(folders.slice(0, at + 1).join('/'))),
      );
  }

  function sort(place: string): JekyllFile {
    const collection = collectionAround(place);
    const isAmongCollections = isWithin(collectionsFolder, place);
    const sorted = {
      type: collection?.type ?? 'pages',
      place: collection && isAmongCollections ? posix.relative(collectionsFolder, place) : place,
    };
    if (collection && !isAmongCollections)
      return { ...sorted, unbuilt: 'It is outside the folder of the collections' };
    const isDeclared = collection && !/^(posts|drafts)$/.test(collection.type);
    if (config.size > 0 && !isDeclared && !included.includes(place) && isInUnreadFolder(place))
      return { ...sorted, unbuilt: 'Jekyll does not read its folder' };
    return sorted;
  }

  const listed = existsSync(path.join(root, source))
    ? listFiles(root, source, (folder) => isRead(folder, true))
    : [];
  // The root may itself be a folder of posts.
  const top = /^_(posts|drafts)$/.test(path.basename(root)) && config.size === 0 ? path.basename(root) : '';
  const read = listed.filter((file) => isRead(file, false));
  return { files: new Map(read.map((file) => [file, sort(posix.join(top, placeOf(file)))])), leftOut };
}
