import { RubricError } from '../../common/errors';
import type { Database } from '../redis/database';
import { codeInPath } from './code';
import { readLinks } from './link';

const LONGEST_CHAIN = 10;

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
