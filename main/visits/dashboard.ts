import { parseExpression } from '../../common/tag-expression';
import { describePartialDays } from '../../common/visit-labels';
import type { Selection, VisitField, VisitFilter } from '../../common/visits';
import { readLinks } from '../links/link';
import type { Database } from '../redis/database';
import { listSites } from '../traffic/site-list';
import { readSite } from '../traffic/sites';
import { findArticlesAt, findLinksTo, readBlog, selectArticles } from './article-pages';
import type { Share } from './count';
import { reportFrom, type VisitQuery, type VisitReport } from './report';
import { nothingKept, startReading, storeOf, type Reads, type VisitStore } from './store';

export interface DashboardQuery extends VisitQuery, Selection {
  /** Lists each address of an article by itself. */
  byAddress?: boolean;
}

/** A page that is one of the blog's articles has a title, and so has a link that still exists. */
export interface TitledShare extends Share {
  title?: string;
  articleId?: string;
  /** Of an article that has moved: all that its views may be recorded under, its present address first. */
  allPaths?: string[];
  /** The row adds up several addresses of its article, and is named after one. */
  isJoined?: boolean;
}

export interface Dashboard extends VisitReport {
  breakdowns: Record<VisitField, TitledShare[]>;
  /** What a reader of these figures must know, in sentences. */
  notes: string[];
}

const MOST_TITLES = 1000;

/** Turns tags, an author or an article into a condition on pages, or for clicks on links. */
async function narrow(
  reads: Reads,
  { site, filter = {}, tags, author, article }: Selection & { site?: string },
) {
  if (!parseExpression(tags ?? '') && !author && !article) return { filter, notes: [] };
  const field = site === undefined ? 'link' : 'page';
  const name = reads.nameFor('selection', [field, tags, author, article?.id]);
  const selected = await reads.read(name, async (database) => {
    const { articles, notes } = await selectArticles(database, { tags, author, article });
    if (field === 'page') return { notes, names: articles.flatMap(({ paths }) => paths) };
    return { notes, names: (await findLinksTo(database, articles)).map(({ code }) => code) };
  });
  if (!selected) throw nothingKept();
  const names = new Set(selected.names);
  const both = filter[field]?.filter((value) => names.has(value)) ?? selected.names;
  return { filter: { ...filter, [field]: both }, notes: selected.notes };
}

/** The filter that a selection comes to, for what reads visits without a dashboard. */
export const filterOf = async (
  database: Database,
  query: Selection & { site?: string },
): Promise<VisitFilter> => (await narrow(startReading(storeOf(database)), query)).filter;

async function loadTitles(database: Database, site: string | undefined, names: string[]) {
  if (site === undefined)
    return (await readLinks(database, names)).map((link) => link && { title: link.title || link.url });
  const isBlog = (await readBlog(database)).isCountedAs(await readSite(database, site));
  return isBlog ? findArticlesAt(database, names) : [];
}

/** Each title is kept by itself, so that offline it is also there under a filter that was never opened. */
async function withTitles(reads: Reads, site: string | undefined, shares: Share[]): Promise<TitledShare[]> {
  const names = shares.slice(0, MOST_TITLES).map(({ name }) => name);
  let loading: ReturnType<typeof loadTitles> | undefined;
  const titles = await Promise.all(
    names.map((name, at) =>
      reads.read(`title ${site ?? ''} ${name}`, async (database) => {
        loading ??= loadTitles(database, site, names);
        return (await loading)[at] ?? null;
      }),
    ),
  );
  return shares.map((share, at) => ({ ...share, ...titles[at] }));
}

/** Gives each article one row. An old address counts also where it is too rare to be listed, or had views only before. */
async function joinAddresses(store: VisitStore, query: VisitQuery, listed: TitledShare[], now?: number) {
  const names = new Set(listed.map(({ name }) => name));
  const isUnlisted = (path: string) => !names.has(path) && (query.filter?.page?.includes(path) ?? true);
  const articleAt = new Map(
    listed.flatMap((share) =>
      (share.allPaths ?? []).filter(isUnlisted).map((path) => [path, share] as const),
    ),
  );
  const shares = [...listed];
  if (articleAt.size > 0) {
    const filter = { ...query.filter, page: [...articleAt.keys()] };
    const further = await reportFrom(store, { ...query, filter, everyPage: true }, now);
    shares.push(...further.breakdowns.page.map((share) => ({ ...articleAt.get(share.name), ...share })));
  }

  const rows = new Map<string, TitledShare>();
  for (const share of shares) {
    const key = share.articleId === undefined ? `page ${share.name}` : `article ${share.articleId}`;
    const row = rows.get(key);
    if (!row) rows.set(key, { ...share });
    else {
      row.name = share.allPaths?.[0] ?? row.name;
      row.count += share.count;
      row.before += share.before;
      row.isJoined = true;
    }
  }
  return [...rows.values()].sort((left, right) => right.count - left.count);
}

/** A report that knows the blog: it can be narrowed to articles, and has titles for its pages or links. */
export async function dashboardFrom(
  store: VisitStore,
  query: DashboardQuery,
  now?: number,
): Promise<Dashboard> {
  const reads = startReading(store);
  const { filter, notes } = await narrow(reads, query);
  const report = await reportFrom(store, { ...query, filter }, now);
  const field = query.site === undefined ? 'link' : 'page';
  const titled = await withTitles(reads, query.site, report.breakdowns[field]);
  const isJoining = field === 'page' && !query.byAddress;
  const rows = isJoining ? await joinAddresses(store, { ...query, filter }, titled, now) : titled;
  const partialDays = Object.values(filter).some(Boolean) ? describePartialDays(report) : [];
  return {
    ...report,
    breakdowns: { ...report.breakdowns, [field]: rows },
    notes: [...notes, ...partialDays, ...report.problems],
  };
}

export const readDashboard = (database: Database, query: DashboardQuery, now?: number) =>
  dashboardFrom(storeOf(database), query, now);

/** Every site, and whether the blog is counted as it. Offline, they are as they were last listed. */
export async function sitesFrom(store: VisitStore) {
  const sites = await startReading(store).read('sites', async (database) => {
    const [listed, blog] = await Promise.all([listSites(database), readBlog(database)]);
    return listed.map((site) => ({ ...site, isBlog: blog.isCountedAs(site) }));
  });
  if (!sites) throw nothingKept();
  return sites;
}
