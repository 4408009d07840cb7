import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { listFiles } from '../files';
import {
  firstText,
  listOf,
  LONGEST_FRONT_MATTER,
  mergeSettings,
  toSettings,
  type Settings,
} from '../front-matter';
import { present, readConfig, timeZoneOf } from './site';
import { isOn } from './visibility';

const withTypes = (name: string) => ['toml', 'yaml', 'yml', 'json'].map((type) => `${name}.${type}`);
const ROOT_FILES = [...withTypes('hugo'), ...withTypes('config')];
/** A build that is published has the environment `production`. */
const CONFIG_FOLDERS = ['config/_default', 'config/production'];

/** Many programs have a `config.yaml`, so such a file must stand beside `content` or use Hugo's words. */
export function hasHugoConfig(folder: string): boolean {
  if (present(folder, [...withTypes('hugo'), 'config/_default'])) return true;
  const name = present(folder, withTypes('config'));
  if (!name) return false;
  const file = path.join(folder, name);
  if (present(folder, ['content'])) return true;
  const found = statSync(file);
  return (
    found.isFile() &&
    found.size < LONGEST_FRONT_MATTER &&
    /contentdir|mounts/i.test(readFileSync(file, 'latin1'))
  );
}

/** In a configuration folder, `params.fr.toml` holds `languages.fr.params`, and `hugo.toml` the top level. */
function placedByName(file: string, settings: Settings): Settings {
  const [name = '', ...rest] = path.posix.basename(file).toLowerCase().split('.');
  const language = rest.at(-2);
  const isUnderItsName = settings.size === 1 && settings.has(name);
  const placed = /^(hugo|config)$/.test(name) || isUnderItsName ? settings : new Map([[name, settings]]);
  return language ? new Map([['languages', new Map([[language, placed]])]]) : placed;
}

export function readHugoConfig(root: string): Settings {
  const rootFile = present(root, ROOT_FILES);
  return CONFIG_FOLDERS.filter((folder) => existsSync(path.join(root, folder)))
    .flatMap((folder) => listFiles(root, folder))
    .filter((file) => /\.(toml|ya?ml|json)$/.test(file))
    .map((file) => placedByName(file, readConfig(root, file)))
    .reduce(mergeSettings, rootFile ? readConfig(root, rootFile) : new Map<string, unknown>());
}

export interface Language {
  code: string;
  isDefault: boolean;
  isDisabled: boolean;
  /** The site's settings, with this language's own over them. */
  config: Settings;
  /** What its addresses start with, after the site's own path. */
  prefix: string;
  timeZone?: string;
}

/** The site's languages, the default one first. */
export function languagesOf(config: Settings): [Language, ...Language[]] {
  const declared = toSettings(config.get('languages'));
  const named = firstText(config, 'defaultcontentlanguage').toLowerCase();
  const defaultCode =
    named || (declared.size === 0 || declared.has('en') ? 'en' : ([...declared.keys()][0] ?? 'en'));
  const disabled = listOf(config.get('disablelanguages')).map((code) => code.toLowerCase());

  function language(code: string): Language {
    const own = toSettings(declared.get(code));
    const merged = mergeSettings(config, own);
    const isDefault = code === defaultCode;
    const hasPrefix = !own.has('baseurl') && (!isDefault || isOn(config, 'defaultcontentlanguageinsubdir'));
    return {
      code,
      isDefault,
      isDisabled: disabled.includes(code) || isOn(own, 'disabled'),
      config: merged,
      prefix: hasPrefix ? code : '',
      timeZone: timeZoneOf(merged),
    };
  }
  return [
    language(defaultCode),
    ...[...declared.keys()].filter((code) => code !== defaultCode).map(language),
  ];
}
