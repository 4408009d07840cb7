import { batches } from '../../../common/batches';
import type { Database } from '../../redis/database';
import { highestFirst, readTop } from '../../redis/scores';
import { pendingMember, readComments, serializeComment, type Comment } from '../comments';
import versionSource from '../version.lua?raw';
import { defineCountingScript, everyShelf } from './counting-script';
import moderateSource from './moderate-comment.lua?raw';

const moderateScript = defineCountingScript<0 | 1>(versionSource, moderateSource);

/** `reject` deletes only a comment that waits, so it cannot undo another moderator's approval. */
export const VERDICTS = ['approve', 'unapprove', 'reject', 'delete'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface CommentName {
  articleId: string;
  id: string;
}

export interface ListedComment extends Comment, CommentName {
  articleTitle: string;
}

async function moderateOne(database: Database, { articleId, id }: CommentName, verdict: Verdict) {
  const { redis, keys } = database;
  const comments = keys.articleComments(articleId);
  for (;;) {
    const json = await redis.hget(comments, id);
    if (json === null) return false;
    const before = JSON.parse(json) as Comment;
    if (verdict !== 'delete' && before.approved !== (verdict === 'unapprove')) return false;
    const approved = verdict === 'approve';
    const written = await moderateScript(redis, {
      keys: [comments, keys.articlePendingComments(), keys.articleChanges(), ...everyShelf(keys, 'comments')],
      args: [
        ...[articleId, id, pendingMember(articleId, id), json],
        approved || verdict === 'unapprove' ? serializeComment({ ...before, approved }) : '',
        verdict === 'unapprove' ? before.date : '',
        Number(approved) - Number(before.approved),
      ],
    });
    if (written) return true;
  }
}

/** Each comment changes atomically with its article's count. Those that the verdict does not fit stay as they are. */
export async function moderateComments(database: Database, names: CommentName[], verdict: Verdict) {
  let changed = 0;
  for (const batch of batches(names, 100)) {
    const outcomes = await Promise.all(batch.map((name) => moderateOne(database, name, verdict)));
    changed += outcomes.filter(Boolean).length;
  }
  return { changed };
}

const titleOf = async ({ redis, keys }: Database, id: string) =>
  (await redis.hget(keys.articleHeader(id), 'title')) ?? '';

interface Listing {
  /** With it, all comments of that article. Without, those that wait, on any article. */
  articleId?: string;
  offset: number;
  limit: number;
}

/** Newest first. */
export async function listComments(
  database: Database,
  { articleId, offset, limit }: Listing,
): Promise<{ total: number; items: ListedComment[] }> {
  const { redis, keys } = database;
  if (articleId !== undefined) {
    const [all, articleTitle] = await Promise.all([
      readComments(database, articleId),
      titleOf(database, articleId),
    ]);
    const page = all.reverse().slice(offset, offset + limit);
    return { total: all.length, items: page.map((comment) => ({ ...comment, articleId, articleTitle })) };
  }
  const queue = keys.articlePendingComments();
  const [total, page] = await Promise.all([redis.zcard(queue), readTop(redis, queue, offset, limit)]);
  const items = await Promise.all(
    page.map(async ({ member }) => {
      const [article, id] = JSON.parse(member) as [string, string];
      const [json, articleTitle] = await Promise.all([
        redis.hget(keys.articleComments(article), id),
        titleOf(database, article),
      ]);
      return json === null ? [] : { ...(JSON.parse(json) as Comment), articleId: article, articleTitle };
    }),
  );
  return { total, items: items.flat() };
}

/** The articles with the most approved comments, of any kind and status. */
export async function listDiscussed(database: Database, limit: number) {
  const { redis, keys } = database;
  const tops = await Promise.all(everyShelf(keys, 'comments').map((key) => readTop(redis, key, 0, limit)));
  const discussed = tops.flat().filter(({ score }) => score > 0);
  return Promise.all(
    discussed
      .sort(highestFirst)
      .slice(0, limit)
      .map(async ({ member: id, score }) => ({ id, title: await titleOf(database, id), approved: score })),
  );
}
