import { batches } from '../../../common/batches';
import type { Database } from '../../redis/database';
import { highestFirst, readMembers, readTop } from '../../redis/scores';
import {
  oldestFirst,
  parseComment,
  parsePendingMember,
  pendingMember,
  readStoredComments,
  serializeComment,
  splitByQueue,
  type StoredComment,
} from '../comments';
import { unlessWrongType } from '../header';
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

export interface ListedComment extends StoredComment, CommentName {
  articleTitle: string;
  /** The comment that this one answers, unless that has been deleted. */
  answers?: Pick<StoredComment, 'author' | 'text'>;
}

/** How a comment stands that a verdict did not fit. */
type Misfit = 'approved' | 'waiting' | 'deleted' | 'unreadable';

export interface UnchangedComment extends CommentName {
  state: Misfit;
}

function misfitOf({ approved, unreadable }: StoredComment, verdict: Verdict): Misfit | undefined {
  if (unreadable)
    return unreadable.problem === 'damaged' && ['reject', 'delete'].includes(verdict)
      ? undefined
      : 'unreadable';
  if (verdict === 'delete' || approved === (verdict === 'unapprove')) return undefined;
  return approved ? 'approved' : 'waiting';
}

async function moderateOne(
  database: Database,
  { articleId, id }: CommentName,
  verdict: Verdict,
): Promise<Misfit | undefined> {
  const { redis, keys } = database;
  const comments = keys.articleComments(articleId);
  for (;;) {
    // As bytes, because the script compares them, valid UTF-8 or not.
    const json = await redis.hgetBuffer(comments, id);
    if (json === null) return 'deleted';
    const before = parseComment(id, json.toString());
    const misfit = misfitOf(before, verdict);
    if (misfit) return misfit;
    const approved = verdict === 'approve';
    const after = approved || verdict === 'unapprove' ? serializeComment({ ...before, approved }) : '';
    const waitingSince = verdict === 'unapprove' ? before.date : '';
    const countChange = Number(approved) - Number(before.approved);
    const written = await moderateScript(redis, {
      keys: [comments, keys.articlePendingComments(), keys.articleChanges(), ...everyShelf(keys, 'comments')],
      args: [articleId, id, pendingMember(articleId, id), json, after, waitingSince, countChange],
    });
    if (written) return undefined;
  }
}

/**
 * Each comment changes atomically with its article's count. Those that the verdict does not fit, as when another
 * moderator came first, stay as they are and are named.
 */
export async function moderateComments(database: Database, names: CommentName[], verdict: Verdict) {
  const unchanged: UnchangedComment[] = [];
  for (const batch of batches(names, 100)) {
    const misfits = await Promise.all(batch.map((name) => moderateOne(database, name, verdict)));
    for (const [at, { articleId, id }] of batch.entries())
      if (misfits[at]) unchanged.push({ articleId, id, state: misfits[at] });
  }
  return { changed: names.length - unchanged.length, unchanged };
}

const titleOf = async ({ redis, keys }: Database, id: string) =>
  (await redis.hget(keys.articleHeader(id), 'title').catch(unlessWrongType)) ?? '';

interface Listing {
  /** With it, all comments of that article. Without, those that wait, on any article. */
  articleId?: string;
  offset: number;
  limit: number;
}

/** The names of all of an article's comments, newest first. */
async function namesOn(database: Database, articleId: string): Promise<CommentName[]> {
  const { waiting, others } = await splitByQueue(database, articleId);
  const all = [...waiting, ...(await readStoredComments(database, articleId, others))];
  return all
    .sort(oldestFirst)
    .reverse()
    .map(({ id }) => ({ articleId, id }));
}

async function readListed(database: Database, names: CommentName[]): Promise<ListedComment[]> {
  const items = names.map(async ({ articleId, id }) => {
    const [comments = [], articleTitle] = await Promise.all([
      readStoredComments(database, articleId, [id]).catch(unlessWrongType),
      titleOf(database, articleId),
    ]);
    const parents = comments.flatMap(({ parent }) => parent ?? []);
    const [parent] = await readStoredComments(database, articleId, parents);
    const answers = parent && { author: parent.author, text: parent.text };
    return comments.map((comment) => ({ ...comment, articleId, articleTitle, answers }));
  });
  return (await Promise.all(items)).flat();
}

/** Newest first. */
export async function listComments(database: Database, { articleId, offset, limit }: Listing) {
  const { redis, keys } = database;
  if (articleId !== undefined) {
    const names = await namesOn(database, articleId);
    return { total: names.length, items: await readListed(database, names.slice(offset, offset + limit)) };
  }
  const queue = keys.articlePendingComments();
  const [total, page] = await Promise.all([redis.zcard(queue), readTop(redis, queue, offset, limit)]);
  const names = page.flatMap(({ member }) => parsePendingMember(member) ?? []);
  return { total, items: await readListed(database, names) };
}

/** The names of all comments that wait. */
export const listWaiting = async ({ redis, keys }: Database) =>
  (await readMembers(redis, keys.articlePendingComments())).flatMap(
    (member) => parsePendingMember(member) ?? [],
  );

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
