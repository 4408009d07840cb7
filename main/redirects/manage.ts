import { RubricError } from '../../common/errors';
import { canonicalPath } from '../../common/slug';
import { describeRedirectObstacle } from '../addresses';
import type { Database } from '../redis/database';
import { readSiteSettings } from '../site-settings';
import {
  findRedirect,
  LONGEST_ADDRESS,
  readRedirects,
  removeRedirect,
  saveRedirect,
  type Redirect,
} from './store';

/** Tells what the site answers. */
export interface SiteProbe {
  /** Whether anything but a redirect answers at this very address, with its query. */
  hasPage: (address: string) => Promise<boolean>;
  /** Where a reader who asks for an address ends up, if anywhere. */
  destinationOf: (address: string) => Promise<string | undefined>;
}

function checkShape(address: string): string {
  const text = address.trim();
  if (text.length > LONGEST_ADDRESS)
    throw new RubricError('bad-input', `An address can have at most ${LONGEST_ADDRESS} characters.`);
  if (/^(\/(?![/\\])|https?:\/\/)\P{Cc}*$/iu.test(text) && URL.canParse(text, 'https://site')) return text;
  throw new RubricError(
    'bad-input',
    `“${text}” is not an address. Give a path such as /posts/tea, or a whole address with https://.`,
  );
}

/** An address on this site becomes a path, so that it holds wherever the site is served. */
function toLocation(address: string, baseUrl: string): string {
  const url = new URL(address, 'https://site');
  const isHere = address.startsWith('/') || url.origin === baseUrl;
  return isHere ? url.pathname.replace(/^\/+/, '/') + url.search + url.hash : url.href;
}

export const listRedirects = async (database: Database) => ({ items: await readRedirects(database) });

/** Adds a redirect, or gives one a new destination. It must start where readers get nothing, and end where they do. */
export async function addCheckedRedirect(
  database: Database,
  site: SiteProbe,
  given: { from: string; to: string },
): Promise<Redirect> {
  const from = canonicalPath(checkShape(given.from).toWellFormed());
  const to = toLocation(checkShape(given.to), (await readSiteSettings(database)).baseUrl);
  const obstacle = await describeRedirectObstacle(database, from, await site.hasPage(given.from.trim()));
  if (obstacle) throw new RubricError('conflict', `${obstacle} A redirect from there would never be used.`);

  // The end of a chain is stored, so that no redirect can lead back to itself.
  const end = to.startsWith('/') ? await site.destinationOf(to) : to;
  if (!end) throw new RubricError('bad-input', `Readers get nothing at ${to}. Give a published address.`);
  const redirect: Redirect = { from, to: end, origin: 'added' };
  await saveRedirect(database, redirect);
  return redirect;
}

export async function deleteRedirect(database: Database, { from }: { from: string }): Promise<Redirect> {
  const redirect = await findRedirect(database, [from, canonicalPath(from)]);
  if (redirect && (await removeRedirect(database, redirect.from))) return redirect;
  throw new RubricError('not-found', `No redirect starts at ${from}.`);
}
