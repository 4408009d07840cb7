import { RubricError } from '../../common/errors';
import { checkSiteName } from '../../common/site-name';
import type { Database } from '../redis/database';
import { compileLogFormat } from './formats/log-format';

export interface Site {
  name: string;
  /** Where its days begin and end. */
  timeZone: string;
  /** How long an hourly and a daily window are kept after their last write. */
  keepHours: number;
  keepDays: number;
  /** Referrers from here are the site's own pages, and are not listed. Empty stands for the site's name. */
  domain: string;
  /** An nginx `log_format`, tried before the built-in layouts. */
  logFormat: string;
}

const DEFAULTS = { timeZone: 'UTC', keepHours: 48, keepDays: 400, domain: '', logFormat: '' };
const VERSION = 1;
const LONGEST_RETENTION_DAYS = 36_500;

export function siteFrom(name: string, stored: string | null | undefined): Site {
  checkSiteName(name);
  if (!stored) return { ...DEFAULTS, name };
  try {
    const { version, ...settings } = JSON.parse(stored) as Partial<Site> & { version: number };
    if (version === VERSION) return { ...DEFAULTS, ...settings, name };
  } catch {
    // The message below covers this too.
  }
  throw new RubricError('refused', `The settings of ${name} are damaged, or were written by a newer Rubric.`);
}

/** A site needs no set-up: one that was never saved has the defaults. */
export async function readSite({ redis, keys }: Database, name: string): Promise<Site> {
  return siteFrom(name, await redis.hget(keys.trafficSites(), name));
}

/** Reads a site that is about to be written to, and makes sure that it is listed. */
export async function registerSite(database: Database, name: string): Promise<Site> {
  const site = await readSite(database, name);
  await database.redis.hsetnx(database.keys.trafficSites(), name, JSON.stringify({ version: VERSION }));
  return site;
}

function knownTimeZone(timeZone: string): string {
  try {
    const spelled = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Intl may answer with an older name, such as Asia/Calcutta. Only the letter case is taken from it.
    return spelled.toLowerCase() === timeZone.toLowerCase() ? spelled : timeZone;
  } catch (cause) {
    throw new RubricError('bad-input', `"${timeZone}" is not a time zone. Give one such as Europe/Berlin.`, {
      cause,
    });
  }
}

function checkRetention(days: number, whole: number): void {
  if (!Number.isInteger(whole) || days <= 0 || days > LONGEST_RETENTION_DAYS)
    throw new RubricError('bad-input', 'Retention must be a whole number, from 1 up to 100 years.');
}

/** Changes apply to what is recorded from now on. */
export async function saveSite(database: Database, change: Partial<Site> & { name: string }): Promise<Site> {
  const site = { ...(await readSite(database, change.name)), ...change };
  site.timeZone = knownTimeZone(site.timeZone.trim());
  site.domain = site.domain
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\/|[:/].*$/g, '');
  checkRetention(site.keepHours / 24, site.keepHours);
  checkRetention(site.keepDays, site.keepDays);
  if (site.logFormat) compileLogFormat(site.logFormat);
  const { name, ...settings } = site;
  await database.redis.hset(
    database.keys.trafficSites(),
    name,
    JSON.stringify({ version: VERSION, ...settings }),
  );
  return site;
}
