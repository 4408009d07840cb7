import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { decodeText, listFiles, readInside } from '../files';
import {
  firstText,
  listOf,
  LONGEST_FRONT_MATTER,
  parseData,
  toSettings,
  type Settings,
} from '../front-matter';
import { reasonOf, refuse } from '../item-faults';

export interface Site {
  generator: 'hugo' | 'jekyll' | 'none';
  /** Nothing outside it is read. All other paths start here, and have forward slashes. */
  root: string;
  /** The folder that addresses are counted from. */
  content: string;
  /** The file or folder that was asked for. */
  chosen: string;
  config: Settings;
  /** Where the site was published, if its configuration says. */
  address?: URL;
  timeZone?: string;
}

const HUGO_CONFIGS = ['', 'config/_default/'].flatMap((folder) =>
  ['hugo', 'config'].flatMap((name) =>
    ['toml', 'yaml', 'yml', 'json'].map((type) => `${folder}${name}.${type}`),
  ),
);
const JEKYLL_CONFIGS = ['_config.yml', '_config.yaml', '_config.toml'];
const JEKYLL_CONTENT = /^_(posts|drafts|pages)$/;
const JEKYLL_MACHINERY = /^(_(site|layouts|includes|sass|data|plugins)|vendor)$/;

export const isArticleFile = (file: string) => /\.(md|markdown|mdown|mkdn?|html?)$/i.test(file);
export const isWithin = (folder: string, file: string) =>
  folder === '.' || `${file}/`.startsWith(`${folder}/`);

const present = (folder: string, names: string[]) =>
  names.find((name) => existsSync(path.join(folder, name)));

/** The nearest folder, from this one up, with a generator's configuration. A Hugo site is only left by `content`. */
function findConfig(folder: string, below = 'content'): { root: string; file: string } | undefined {
  const file =
    present(folder, JEKYLL_CONFIGS) ??
    (below === 'content' ? present(folder, ['content']) && present(folder, HUGO_CONFIGS) : undefined);
  if (file) return { root: folder, file };
  return path.dirname(folder) === folder
    ? undefined
    : findConfig(path.dirname(folder), path.basename(folder));
}

function readConfig(root: string, file: string): Settings {
  try {
    const text = decodeText(readInside(root, path.join(root, file), 5 * LONGEST_FRONT_MATTER));
    return toSettings(parseData(text, file.endsWith('.toml') ? 'toml' : 'yaml'));
  } catch (error) {
    // It may say what is private, so the import cannot do without it.
    return refuse(`${path.join(root, file)}: ${reasonOf(error)}`);
  }
}

function checkTimeZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return refuse(`The site's time zone "${timeZone}" is unknown. Give one such as Europe/Paris.`);
  }
}

/** Works out what kind of site a file or folder belongs to. */
export function findSite(given: string): Site {
  const target = realpathSync.native(given);
  const folder = statSync(target).isDirectory() ? target : path.dirname(target);
  const found = findConfig(folder);
  const [root, config] = found
    ? [found.root, readConfig(found.root, found.file)]
    : [folder, new Map<string, unknown>()];
  const isJekyll = found
    ? JEKYLL_CONFIGS.includes(found.file)
    : JEKYLL_CONTENT.test(path.basename(root)) || present(root, ['_posts', '_drafts']);
  const content = (isJekyll ? undefined : present(root, ['content'])) ?? '.';
  const isHugo = content === 'content' || path.basename(root) === 'content';
  const [address, timeZone] = [
    firstText(config, 'url') + firstText(config, 'baseurl'),
    firstText(config, 'timezone'),
  ];
  return {
    generator: isJekyll ? 'jekyll' : isHugo ? 'hugo' : 'none',
    ...{ root, content, config },
    chosen: path.relative(root, target).split(path.sep).join('/') || content,
    address: /^https?:/.test(address) && URL.canParse(address) ? new URL(address) : undefined,
    timeZone: timeZone ? checkTimeZone(timeZone) : undefined,
  };
}

/** The site's text files, and the folders of Jekyll's collections, which may or may not have been public. */
export function listSite({ root, content, config, generator }: Site) {
  const collections: string[] = [];
  const excluded = listOf(config.get('exclude')).map((name) =>
    path.posix.join(name, '.').replace(/^\/|\/\*+$/g, ''),
  );
  const isWanted = (name: string) => !excluded.some((other) => isWithin(other, name));
  function enters(folder: string) {
    const name = path.posix.basename(folder);
    if (name === 'node_modules' || !isWanted(folder)) return false;
    if (generator !== 'jekyll' || JEKYLL_CONTENT.test(name)) return true;
    if (JEKYLL_MACHINERY.test(name)) return false;
    if (name.startsWith('_')) collections.push(folder);
    return !name.startsWith('_');
  }
  return { files: listFiles(root, content, enters).filter(isWanted), collections };
}
