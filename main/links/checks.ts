import { RubricError } from '../../common/errors';
import type { Database } from '../redis/database';
import { codeInPath } from './code';
import { readLinks, type LinkDetails } from './link';

const LONGEST = { title: 1000, campaign: 100 };
const LATEST_DATE = Date.UTC(9999, 11, 31) / 1000;
const LONGEST_CHAIN = 10;

/** The details that are given, as they are stored. */
export function checkDetails(given: Partial<LinkDetails>): Partial<LinkDetails> {
  const checked: Partial<LinkDetails> = given.disabled === undefined ? {} : { disabled: given.disabled };
  for (const field of ['title', 'campaign'] as const) {
    const text = given[field]?.trim().normalize();
    if (text === undefined) continue;
    if (text.length > LONGEST[field])
      throw new RubricError(
        'bad-input',
        `A ${field} can have at most ${LONGEST[field].toLocaleString()} characters.`,
      );
    checked[field] = text;
  }
  for (const field of ['created', 'expires'] as const) {
    const date = given[field];
    if (date === undefined) continue;
    if (date !== null && !(date >= 0 && date <= LATEST_DATE))
      throw new RubricError('bad-input', 'A date must lie between the years 1970 and 9999.');
    checked[field] = date === null ? null : Math.floor(date);
  }
  return checked;
}

const hostOf = (url: string) => new URL(url).hostname.replace(/^www\.|\.$/g, '');

/** The code that a destination asks this site for, if it does. The site is also served on loopback. */
function codeOnSite(destination: string, baseUrl: string): string | undefined {
  if (!URL.canParse(destination)) return undefined;
  const onSite = [hostOf(baseUrl), 'localhost', '127.0.0.1', '[::1]'].includes(hostOf(destination));
  return onSite ? codeInPath(new URL(destination).pathname) : undefined;
}

/** Refuses a destination that leads back to its own link, directly or through other links. */
export async function refuseLoop(database: Database, code: string, destination: string, baseUrl: string) {
  let next = codeOnSite(destination, baseUrl);
  for (let hops = 0; next !== undefined; hops++) {
    if (next === code || hops === LONGEST_CHAIN)
      throw new RubricError(
        'bad-input',
        `The link /${code} would lead back to itself. Give another destination.`,
      );
    const [link] = await readLinks(database, [next]);
    next = link && codeOnSite(link.url, baseUrl);
  }
}
