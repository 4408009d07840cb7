import { KINDS, type Kind } from '../../common/article';
import { canonicalPath } from '../../common/slug';
import { readApprovedComments } from '../articles/comments';
import { hrefOf, isPublic } from '../articles/public-articles';
import { unlessWrongType } from '../articles/read-articles';
import { indexKey } from '../articles/shelves';
import { readVersions } from '../articles/version';
import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';
import { htmlAnswer, redirect, type Answer } from './answer';
import { createArticleReader } from './article-reader';
import type { Frame } from './frame';
import { createFreshCache } from './fresh-cache';
import { gathered } from './gather';
import type { HeaderAddresses } from './header-addresses';
import { articlePage } from './theme/article-page';
import type { Site } from './theme/layout';

const MOST_BYTES = 256_000_000;
/** What no check covers, such as a tag set that another program changed, shows within this time. */
const LONGEST_LIFE_MS = 600_000;
/** Redis digests the bodies that it checks, so one script takes no more of them. */
const MOST_CHECKED = { articles: 200, bytes: 2_000_000 };

/** An article's page, with all that it was made from. */
interface Rendered {
  answer: Answer;
  frame: Frame;
  id: string;
  kind: Kind;
  contentKey: string;
  bodyLength: number;
  version: string;
  standing: string;
  expiresAt: number;
}

/** What a page shows besides its header and body. `undefined` for an article that is not on its published shelf. */
async function readStandings({ redis, keys }: Database, articles: { id: string; kind: Kind }[]) {
  const standings = new Map<string, { likes: number; stamp: string }>();
  const readShelf = async (kind: Kind) => {
    const ids = articles.filter((article) => article.kind === kind).map(({ id }) => id);
    if (ids.length === 0) return;
    const index = (name: 'date' | 'likes') => indexKey(keys, { kind, status: 'published' }, name);
    // Moderation announces itself in the feed of changes.
    const [dates, likes, changes] = await Promise.all(
      [index('date'), index('likes'), keys.articleChanges()].map((key) => redis.zmscore(key, ids)),
    );
    ids.forEach((id, row) => {
      const liked = Number(likes?.[row]);
      if (dates?.[row] != null)
        standings.set(id, { likes: liked, stamp: `${liked} ${changes?.[row] ?? ''}` });
    });
  };
  await Promise.all(KINDS.map(readShelf));
  return articles.map(({ id }) => standings.get(id));
}

/** Whether each page is still right. That costs far less than making it again. */
async function check(database: Database, pages: Rendered[]): Promise<boolean[]> {
  const groups: Rendered[][] = [];
  let bytes = 0;
  for (const page of pages) {
    const group = groups.at(-1);
    bytes += page.bodyLength;
    if (group && group.length < MOST_CHECKED.articles && bytes < MOST_CHECKED.bytes) group.push(page);
    else {
      groups.push([page]);
      bytes = page.bodyLength;
    }
  }
  const versionsOf = async (group: Rendered[]) =>
    (await readVersions(database, group).catch(unlessRefused)) ?? group.map(() => '');
  const [standings, ...replies] = await Promise.all([
    readStandings(database, pages),
    ...groups.map(versionsOf),
  ]);
  const versions = replies.flat();
  return pages.map((page, row) => page.version === versions[row] && page.standing === standings[row]?.stamp);
}

/** Finds the published article at a path, and keeps its page for as long as checks find nothing changed. */
export function createArticleAnswers(database: Database, addresses: HeaderAddresses) {
  const { redis, keys } = database;
  const cache = createFreshCache<Rendered>(MOST_BYTES, ({ answer }) => answer.body.length);
  const registeredAt = gathered((paths: string[]) => redis.hmget(keys.articlePaths(), ...paths));
  const readOne = createArticleReader(database);
  const standingOf = gathered((articles: { id: string; kind: Kind }[]) => readStandings(database, articles));
  const isCurrent = gathered((pages: Rendered[]) => check(database, pages));

  async function render(site: Site, path: string, id: string): Promise<Rendered | undefined> {
    const article = await readOne(id);
    if (!article || !isPublic(article.raw)) return undefined;
    // The standing is read before the comments, so an approval in between makes the next check fail.
    const standing = await standingOf(article);
    if (!standing) return undefined;
    const { kind, contentKey, version } = article;
    const href = hrefOf(article);
    const page = async () =>
      articlePage(site, {
        ...article,
        href,
        likes: standing.likes,
        comments: (await readApprovedComments(database, id).catch(unlessWrongType)) ?? [],
      });
    return {
      answer:
        canonicalPath(href) === path
          ? { ...htmlAnswer(await page()), article: { id, href } }
          : redirect(href),
      ...{ id, kind, contentKey, version, frame: site.frame, standing: standing.stamp },
      bodyLength: article.body.length,
      // Pages that were made together should not all end together.
      expiresAt: performance.now() + LONGEST_LIFE_MS * (0.5 + Math.random() / 2),
    };
  }

  /** An article that has the path now wins over one that had it. */
  async function find(site: Site, path: string): Promise<Rendered | undefined> {
    const at = async (id: string | null | undefined) => (id == null ? undefined : render(site, path, id));
    const [registered, known] = [await registeredAt(path), addresses.known(path)];
    const first = await at(registered);
    if (first?.answer.article) return first;
    const second = known === registered ? undefined : await at(known);
    if (second?.answer.article) return second;
    const found = await addresses.search(path);
    return (found === known || found === registered ? undefined : await at(found)) ?? first ?? second;
  }

  return {
    async get(site: Site, epoch: number, path: string): Promise<Answer | undefined> {
      const page = await cache.get(site.origin + path, epoch, async (stale) => {
        const reusable =
          stale?.answer.article && stale.frame === site.frame && performance.now() < stale.expiresAt;
        return reusable && (await isCurrent(stale)) ? stale : find(site, path);
      });
      return page?.answer;
    },
    forget: (site: Site, href: string) => cache.forget(site.origin + canonicalPath(href)),
  };
}
