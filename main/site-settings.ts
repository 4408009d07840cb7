import { RubricError } from '../common/errors';
import type { Database } from './redis/database';

export interface SiteSettings {
  title: string;
  description: string;
  /** Where the public reaches the site: an origin with no trailing slash, or empty while it is not set. */
  baseUrl: string;
}

export const DEFAULT_PORT = 8080;
const LONGEST_TEXT = 500;

export async function readSiteSettings({ redis, keys }: Database): Promise<SiteSettings> {
  const [title, description, baseUrl] = await redis.hmget(
    keys.siteSettings(),
    'title',
    'description',
    'baseUrl',
  );
  return { title: title ?? '', description: description ?? '', baseUrl: baseUrl ?? '' };
}

/** What short links start with. Until a base URL is set, that is the server on this machine. */
export async function readBaseUrl(database: Database, served = `http://127.0.0.1:${DEFAULT_PORT}`) {
  return (await readSiteSettings(database)).baseUrl || served;
}

function checkBaseUrl(text: string): string {
  if (text === '') return '';
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new RubricError(
    'bad-input',
    'The base URL is a scheme and a host with no path, such as https://example.com.',
  );
}

/** Changes the settings that are given, and returns them all. */
export async function saveSiteSettings(database: Database, changes: Partial<SiteSettings>) {
  const fields = Object.entries<string | undefined>(changes).flatMap(([name, given]) => {
    if (given === undefined) return [];
    if (given.length > LONGEST_TEXT)
      throw new RubricError('bad-input', `The site's ${name} can have at most ${LONGEST_TEXT} characters.`);
    return [name, name === 'baseUrl' ? checkBaseUrl(given.trim()) : given.trim()];
  });
  if (fields.length > 0) await database.redis.hset(database.keys.siteSettings(), 'version', 1, ...fields);
  return readSiteSettings(database);
}
