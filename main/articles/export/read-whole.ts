import { fieldsOf, INDEX_NAMES, listedDate } from '../../../common/article';
import { canonicalPath } from '../../../common/slug';
import { foldTag } from '../../../common/tags';
import type { Database } from '../../redis/database';
import { pairs, scanKeys, scanPages } from '../../redis/scan';
import { parseScore, readMembers } from '../../redis/scores';
import { readCommentIds, readStoredComments } from '../comments';
import { isCarried } from '../original';
import type { Membership, StoredArticle } from '../read-articles';
import { indexKey } from '../shelves';
import type { WholeArticle } from './article-file';

/** The variable part of every key of one shape. */
export async function scanNames(
  database: Database,
  shape: Database['keys']['articleHeader' | 'articleTag' | 'articleShelvedTag' | 'media'],
  type: string,
): Promise<string[]> {
  const names = new Set<string>();
  for await (const keys of scanKeys(database, shape.glob, type))
    for (const name of keys.flatMap((key) => shape.parse(key) ?? [])) names.add(name);
  return [...names].sort();
}

/**
 * The tag sets are the truth, and another program may have changed them without touching a header. This reads every
 * one, and gives a function for the tags of some articles: a set for each article would be most of an export's memory.
 */
export async function readTagSets(database: Database): Promise<(ids: string[]) => Membership> {
  const tagsOf = new Map<string, string[]>();
  for (const shape of [database.keys.articleTag, database.keys.articleShelvedTag]) {
    for (const spelling of await scanNames(database, shape, 'zset')) {
      const tag = foldTag(spelling);
      for (const id of await readMembers(database.redis, shape(spelling)))
        tagsOf.set(id, (tagsOf.get(id) ?? []).concat(tag));
    }
  }
  return (ids) => new Map(ids.map((id) => [id, new Set(tagsOf.get(id))]));
}

async function readRawHeader({ redis, keys }: Database, id: string): Promise<[Buffer, Buffer][]> {
  const fields = new Map<string, [Buffer, Buffer]>();
  const pages = scanPages((cursor) => redis.hscanBuffer(keys.articleHeader(id), cursor, 'COUNT', 1000));
  for await (const flat of pages)
    for (const pair of pairs(flat)) fields.set(pair[0].toString('latin1'), pair);
  return [...fields.values()].sort(([left], [right]) => left.compare(right));
}

/** The former addresses that lead to an article. Its list may also name one that another article had first. */
async function formerAddresses({ redis, keys }: Database, { id, url, status, aliases }: StoredArticle) {
  const former = aliases.filter((alias) => status !== 'published' || alias !== canonicalPath(url));
  const owners = former.length > 0 ? await redis.hmget(keys.articlePaths(), ...former) : [];
  return former.filter((_, index) => (owners[index] ?? id) === id);
}

/** All that belongs to an article, and the ids of its comments that cannot be read. */
export async function readWhole(
  database: Database,
  article: StoredArticle,
): Promise<WholeArticle & { unreadable: string[] }> {
  const { redis, keys } = database;
  const { id, url, updated, contentKey } = article;
  const [header, aliases, comments, body, ...scores] = await Promise.all([
    readRawHeader(database, id),
    formerAddresses(database, article),
    readCommentIds(database, id).then((ids) => readStoredComments(database, id, ids)),
    // Only a body that is not UTF-8 has lost bytes on its way to a string.
    article.body.includes('\ufffd') ? redis.getBuffer(contentKey) : null,
    ...INDEX_NAMES.map((index) => redis.zscore(indexKey(keys, article, index), id)),
  ]);
  const [listed, commentCount = 0, likes = 0, views = 0] = scores.map((score) =>
    score === null ? undefined : parseScore(score),
  );
  const isListed = listed !== undefined;
  // To every reader of the published layout, a post outside the indexes is not public.
  const fields = fieldsOf(isListed || article.status === 'trash' ? article : { ...article, status: 'draft' });
  const [content] = keys.articleContent.parse(contentKey) ?? [id];
  return {
    id,
    fields,
    aliases,
    comments: comments.filter(({ unreadable }) => !unreadable),
    unreadable: comments.filter(({ unreadable }) => unreadable).map((comment) => comment.id),
    counts: { views, likes, comments: commentCount },
    original: {
      url,
      updated,
      editor: article.raw.editor ?? '',
      body: body ?? Buffer.from(article.body),
      listed: listed === listedDate(article) ? undefined : listed,
      content: content === id ? undefined : content,
      header: header.filter((field) => isCarried(field, fields)),
    },
  };
}
