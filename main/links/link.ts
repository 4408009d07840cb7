import { batches } from '../../common/batches';
import { RubricError } from '../../common/errors';
import type { Database } from '../redis/database';
import { couldBeCode } from './code';
import { faultOf } from './destination';

/** What Rubric knows of a link beyond the base keys. Dates are epoch seconds. */
export interface LinkDetails {
  title: string;
  campaign: string;
  created: number | null;
  expires: number | null;
  disabled: boolean;
  /** Its row in the file that it was imported from, which keeps the links of one import in order. */
  row?: number;
}

export interface Link extends LinkDetails {
  code: string;
  url: string;
  visits: number;
}

export const DETAILS_VERSION = 1;

/** All that is stored, fields of other versions included. Text that is no JSON object counts as nothing. */
export function parseDetails(stored: string | null | undefined): Record<string, unknown> {
  try {
    return { ...(JSON.parse(stored ?? '{}') as object) };
  } catch {
    return {};
  }
}

function toLink(code: string, [url, details, visits]: (string | null)[]): Link | undefined {
  if (url == null) return undefined;
  const { title, campaign, created, expires, disabled, row } = parseDetails(details);
  return {
    code,
    url,
    title: typeof title === 'string' ? title : '',
    campaign: typeof campaign === 'string' ? campaign : '',
    created: typeof created === 'number' ? created : null,
    expires: typeof expires === 'number' ? expires : null,
    disabled: disabled === true,
    row: typeof row === 'number' ? row : undefined,
    visits: Number(visits) || 0,
  };
}

/** One entry for each code, `undefined` where there is no such link. */
export async function readLinks(database: Database, codes: readonly string[]): Promise<(Link | undefined)[]> {
  const { redis, keys, cluster } = database;
  const links: (Link | undefined)[] = [];
  for (const batch of batches(codes, 1000)) {
    const names = batch.map((code) => [keys.link(code), keys.linkDetails(code), keys.linkVisits(code)]);
    // On a cluster each link has a slot of its own.
    const replies = await Promise.all((cluster ? names : [names.flat()]).map((some) => redis.mget(some)));
    const values = replies.flat();
    batch.forEach((code, at) =>
      links.push(couldBeCode(code) ? toLink(code, values.slice(3 * at, 3 * at + 3)) : undefined),
    );
  }
  return links;
}

export const noSuchLink = (code: string) => new RubricError('not-found', `There is no link /${code}.`);

export async function readLink(database: Database, code: string): Promise<Link> {
  const [link] = await readLinks(database, [code]);
  if (!link) throw noSuchLink(code);
  return link;
}

export const hasExpired = ({ expires }: Link) => expires !== null && expires * 1000 <= Date.now();

/** Only an `active` link redirects. A `broken` one was written by another program, and leads to no web address. */
export function statusOf(link: Link): 'active' | 'disabled' | 'expired' | 'broken' {
  if (link.disabled) return 'disabled';
  if (hasExpired(link)) return 'expired';
  return faultOf(link.url) ? 'broken' : 'active';
}
