import { batches } from '../../common/batches';
import { canonicalPath } from '../../common/slug';
import type { Database } from '../redis/database';
import { readCountedAs } from '../site-settings';
import type { Task } from '../task';
import { visitReport } from '../visits/report';
import type { SiteProbe } from './manage';
import { createArticleMatcher } from './match-article';
import { readVisitedAddresses } from './old-log';

export interface BrokenAddress {
  from: string;
  visits: number;
  /** The address and the title of the article that was probably meant. */
  to: string | null;
  title: string | null;
}

export interface Suggestions {
  /** The visits that were looked at, and how many of them lead nowhere. */
  visits: number;
  brokenVisits: number;
  /** How many addresses lead nowhere. `items` has the most visited of them. */
  total: number;
  items: BrokenAddress[];
}

export interface SuggestInput {
  /** The old site's access logs. Without any, the 404s of the last 30 days are looked at. */
  files?: string[];
  logFormat?: string;
  /** Whose 404s, if not the blog's own. */
  site?: string;
  limit?: number;
}

const DEFAULT_LIMIT = 200;
const MOST_MISSING = 2000;
const CHECKS_AT_ONCE = 8;

/** What no reader asks for by name: a theme's files, a program's back rooms, and what scanners try. */
const MACHINERY =
  /\.(css|m?js|map|ico|woff2?|ttf|otf|eot|webmanifest)$|^\/(\.|wp-(admin|includes|json|login|cron|content\/(themes|plugins|cache))|xmlrpc\.php|ghost\/|apple-touch-icon|cgi-bin\/)/i;

async function readMissing(database: Database, site: string | undefined): Promise<Map<string, number>> {
  const query = {
    site: site ?? (await readCountedAs(database)),
    range: 'month',
    limit: MOST_MISSING,
  } as const;
  return new Map((await visitReport(database, query)).missing.map(({ name, count }) => [name, count]));
}

/** Joins the spellings of one address, and puts the most visited first. */
function rank(visited: Map<string, number>) {
  const addresses = new Map<string, { from: string; visits: number }>();
  for (const [from, visits] of visited) {
    if (MACHINERY.test(from)) continue;
    const known = addresses.get(canonicalPath(from));
    if (known) known.visits += visits;
    else addresses.set(canonicalPath(from), { from, visits });
  }
  return [...addresses.values()].sort((left, right) => right.visits - left.visits);
}

const visitsOf = (addresses: { visits: number }[]) => addresses.reduce((sum, { visits }) => sum + visits, 0);

/** The addresses that people asked for and that lead nowhere on the site as it is now. It only reads. */
export async function findBrokenAddresses(
  database: Database,
  site: SiteProbe,
  input: SuggestInput,
  task: Task,
): Promise<Suggestions> {
  const { files = [], logFormat = '', limit = DEFAULT_LIMIT } = input;
  const asked = rank(
    await (files.length > 0
      ? readVisitedAddresses(files, logFormat, task)
      : readMissing(database, input.site)),
  );
  const broken: typeof asked = [];
  let checked = 0;
  for (const batch of batches(asked, CHECKS_AT_ONCE)) {
    task.signal.throwIfAborted();
    const destinations = await Promise.all(batch.map(({ from }) => site.destinationOf(from)));
    broken.push(...batch.filter((_, at) => !destinations[at]));
    checked += batch.length;
    task.report({ message: 'Trying the addresses', fraction: checked / asked.length });
  }

  const matchOf = broken.length > 0 ? await createArticleMatcher(database) : undefined;
  const items = broken.slice(0, limit).map(({ from, visits }) => {
    const match = matchOf?.(from);
    return { from, visits, to: match?.href ?? null, title: match?.title ?? null };
  });
  return { visits: visitsOf(asked), brokenVisits: visitsOf(broken), total: broken.length, items };
}
