import { z } from 'zod';
import { RubricError } from '../common/errors';
import { DEFAULT_PORT } from '../common/link-address';
import { checkGiven, soundFields } from '../common/record-fields';
import { describeBadSiteName, isSiteName } from '../common/site-name';
import { defineFormat } from '../common/stored-format';
import type { Database } from './redis/database';

const LONGEST_TEXT = 500;

function toOrigin(text: string): string | undefined {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url.origin : undefined;
}

function toLanguage(text: string): string | undefined {
  try {
    return new Intl.Locale(text).baseName;
  } catch {
    return undefined;
  }
}

const text = (name: string) =>
  z.string().max(LONGEST_TEXT, `The site's ${name} can have at most ${LONGEST_TEXT} characters.`);

/** Every setting, with its check and its default. */
const settingsSchema = z.object({
  title: text('title').default(''),
  description: text('description').default(''),
  /** Where the public reaches the site: an origin with no trailing slash, or empty while it is not set. */
  baseUrl: text('base URL')
    .transform(toOrigin)
    .pipe(z.string('The base URL is a scheme and a host with no path, such as https://example.com.'))
    .default(''),
  /** Of the articles, as a BCP 47 tag. */
  language: text('language')
    .transform(toLanguage)
    .pipe(z.string('The language is a code such as en, ja or pt-BR.'))
    .default('en'),
  /** The name under which the site's own requests are counted as traffic. */
  trafficSite: z
    .string()
    .refine(isSiteName, { error: ({ input }) => describeBadSiteName(input) })
    .default('blog'),
});

export type SiteSettings = z.output<typeof settingsSchema>;

export const DEFAULT_SETTINGS = settingsSchema.parse({});
export const SETTING_NAMES = settingsSchema.keyof().options;

const settingsFormat = defineFormat({ name: "The site's record of settings", schema: settingsSchema });

/** An empty setting stands for its default. */
const withoutEmpty = (fields: Record<string, string>) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));

/** Reads the fields of the settings' hash. */
export const parseSettings = (stored: Record<string, string>) => settingsFormat.read(withoutEmpty(stored));

/** A setting that cannot be read has its default, so that the site stays up. The integrity check names it. */
export async function readSiteSettings({ redis, keys }: Database): Promise<SiteSettings> {
  const stored = await redis.hgetall(keys.siteSettings());
  return parseSettings(stored).value ?? soundFields(settingsSchema, withoutEmpty(stored));
}

async function writeFields({ redis, keys }: Database, fields: Record<string, string>) {
  await Promise.all([
    redis.hset(keys.siteSettings(), fields),
    redis.hsetnx(keys.siteSettings(), 'version', settingsFormat.version),
  ]);
}

/** Changes the settings that are given, and returns them all. An empty one goes back to its default. */
export async function saveSiteSettings(database: Database, changes: Partial<SiteSettings>) {
  const given: Record<string, string> = {};
  for (const name of SETTING_NAMES) if (changes[name] !== undefined) given[name] = changes[name].trim();
  const checked: Record<string, string> = checkGiven(settingsSchema, withoutEmpty(given));
  for (const name in given) given[name] &&= checked[name] ?? '';

  if (Object.keys(given).length > 0) {
    const stored = parseSettings(await database.redis.hgetall(database.keys.siteSettings()));
    if (stored.problem === 'newer') throw new RubricError('refused', stored.message);
    await writeFields(database, given);
  }
  return readSiteSettings(database);
}

/** `rubric serve --site` overrides the setting, so a server notes the name that it really counts under. */
export const noteCountedAs = (database: Database, name: string) => writeFields(database, { countedAs: name });

export const readCountedAs = async (database: Database) =>
  (await database.redis.hget(database.keys.siteSettings(), 'countedAs')) ??
  (await readSiteSettings(database)).trafficSite;

/** What short links start with. Until a base URL is set, that is the server on this machine. */
export async function readBaseUrl(database: Database, served = `http://127.0.0.1:${DEFAULT_PORT}`) {
  return (await readSiteSettings(database)).baseUrl || served;
}
