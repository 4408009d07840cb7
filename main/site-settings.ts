import { RubricError } from '../common/errors';
import type { Database } from './redis/database';
import { siteFrom } from './traffic/sites';

export interface SiteSettings {
  title: string;
  description: string;
  /** Where the public reaches the site: an origin with no trailing slash, or empty while it is not set. */
  baseUrl: string;
  /** Of the articles, as a BCP 47 tag. */
  language: string;
  /** The name under which the site's own requests are counted as traffic. */
  trafficSite: string;
}

export const DEFAULT_PORT = 8080;
const LONGEST_TEXT = 500;

export const DEFAULT_SETTINGS: SiteSettings = {
  title: '',
  description: '',
  baseUrl: '',
  language: 'en',
  trafficSite: 'blog',
};
const NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof SiteSettings)[];

export async function readSiteSettings({ redis, keys }: Database): Promise<SiteSettings> {
  const values = await redis.hmget(keys.siteSettings(), ...NAMES);
  const settings = { ...DEFAULT_SETTINGS };
  NAMES.forEach((name, at) => (settings[name] = values[at] || settings[name]));
  return settings;
}

/** `rubric serve --site` overrides the setting, so a server notes the name that it really counts under. */
export const noteCountedAs = ({ redis, keys }: Database, name: string) =>
  redis.hset(keys.siteSettings(), 'version', 1, 'countedAs', name);

export const readCountedAs = async (database: Database) =>
  (await database.redis.hget(database.keys.siteSettings(), 'countedAs')) ??
  (await readSiteSettings(database)).trafficSite;

/** What short links start with. Until a base URL is set, that is the server on this machine. */
export async function readBaseUrl(database: Database, served = `http://127.0.0.1:${DEFAULT_PORT}`) {
  return (await readSiteSettings(database)).baseUrl || served;
}

function checkBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new RubricError(
    'bad-input',
    'The base URL is a scheme and a host with no path, such as https://example.com.',
  );
}

function checkLanguage(text: string): string {
  try {
    return new Intl.Locale(text).baseName;
  } catch (cause) {
    throw new RubricError('bad-input', 'The language is a code such as en, ja or pt-BR.', { cause });
  }
}

const CHECKS: Partial<Record<string, (text: string) => string>> = {
  baseUrl: checkBaseUrl,
  language: checkLanguage,
  trafficSite: (name) => siteFrom(name, undefined).name,
};

/** Changes the settings that are given, and returns them all. An empty one goes back to its default. */
export async function saveSiteSettings(database: Database, changes: Partial<SiteSettings>) {
  const fields = Object.entries<string | undefined>(changes).flatMap(([name, given]) => {
    if (given === undefined) return [];
    if (given.length > LONGEST_TEXT)
      throw new RubricError('bad-input', `The site's ${name} can have at most ${LONGEST_TEXT} characters.`);
    const text = given.trim();
    return [name, text && (CHECKS[name]?.(text) ?? text)];
  });
  if (fields.length > 0) await database.redis.hset(database.keys.siteSettings(), 'version', 1, ...fields);
  return readSiteSettings(database);
}
