import pLimit from 'p-limit';
import { foldTag } from '../../../common/tags';
import { isUuid, type FoundKey, type KeyRule, type Rules } from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { readHeader, unlessWrongType } from '../header';
import { indexKey, indexKeys, SHELVES } from '../shelves';
import { compareArticles, type Inventory } from './compare';
import { commentFaults, queueFaults, revisionFaults } from './records';

export function articleRules(database: Database) {
  const { redis, keys } = database;
  const indexes = SHELVES.flatMap((shelf) => indexKeys(keys, shelf));
  /** An article's history can have ten megabytes. */
  const fewAtOnce = pLimit(8);

  /** Rubric has written articles here, or another program has in the published layout. */
  async function findBlog(): Promise<boolean> {
    const firstIds = async (key: string) => (await redis.zrange(key, 0, '9').catch(unlessWrongType)) ?? [];
    const changed = await firstIds(keys.articleChanges());
    const ids = [...changed, ...(await Promise.all(indexes.map(firstIds))).flat()];
    const headers = await Promise.all(ids.map((id) => readHeader(database, id)));
    return changed.some(isUuid) || headers.some((header) => header?.raw.content !== undefined);
  }
  let blog: Promise<boolean> | undefined;
  const hasBlog = () => (blog ??= findBlog());

  async function isListed({ parts: [id = ''] }: FoundKey): Promise<boolean> {
    const dates = SHELVES.map((shelf) =>
      redis.zscore(indexKey(keys, shelf, 'date'), id).catch(unlessWrongType),
    );
    return (await Promise.all(dates)).some((date) => date != null) && hasBlog();
  }
  /** Other programs may keep an `article:comments:7` of their own beside a header. Rubric marks the headers it writes. */
  const ofOwnArticle = async ({ parts: [id = ''] }: FoundKey) =>
    (await readHeader(database, id))?.raw.format !== undefined;
  const isPointedAt = async ({ key, parts: [id = ''] }: FoundKey) =>
    (await readHeader(database, id))?.contentKey === key;
  const isNamedTag = async ({ parts: [tag = ''] }: FoundKey) =>
    (await redis.hexists(keys.articleTagNames(), foldTag(tag))) === 1;

  const inventory: Inventory = {
    ids: new Set(),
    bodies: new Set(),
    sets: new Map(),
    isOwn: async (set) =>
      (await Promise.resolve(rules[set.shape.name]?.isOwn?.(set)).catch(unlessWrongType)) ?? false,
  };
  const collect = (set: FoundKey) => inventory.sets.set(set.key, set);
  const index: KeyRule = { isOwn: ({ key }) => indexes.includes(key) && hasBlog(), collect };
  const ofBlog: KeyRule = { isOwn: hasBlog };

  const table = {
    articleHeader: { isOwn: isListed, collect: ({ parts: [id = ''] }) => inventory.ids.add(id) },
    articleContent: { isOwn: isPointedAt, collect: ({ parts: [name = ''] }) => inventory.bodies.add(name) },
    articleIndex: index,
    articleShelf: index,
    articleTag: { isOwn: isNamedTag, collect },
    articleShelvedTag: { isOwn: hasBlog, collect },
    articlePaths: { isOwn: hasBlog, collect },
    articleComputedTags: { isOwn: hasBlog, life: () => 60 },
    articleTagNames: ofBlog,
    articleRevisions: {
      isOwn: ofOwnArticle,
      inspect: (found) => fewAtOnce(() => revisionFaults(database, found)),
    },
    articleOperations: { isOwn: ofOwnArticle },
    articleChanges: ofBlog,
    articleScheduler: { isOwn: hasBlog, life: () => 60 },
    articleComments: { isOwn: ofOwnArticle, inspect: (found) => commentFaults(database, found) },
    articlePendingComments: { isOwn: hasBlog, inspect: (found) => queueFaults(database, found) },
    articleCommentAttempts: { isOwn: hasBlog, life: () => 600 },
    articleSent: { isOwn: hasBlog, life: () => 600 },
    articleLikers: { isOwn: ofOwnArticle },
    articleNewViews: ofBlog,
  } satisfies Rules['keys'];
  const rules: Rules['keys'] = table;
  return { keys: table, compare: (task) => compareArticles(database, inventory, task) } satisfies Rules;
}
