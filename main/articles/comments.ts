import type { Database } from '../redis/database';
import { scanHash } from '../redis/scan';

export interface Comment {
  /** Unique within its article. */
  id: string;
  author: string;
  /** For moderators only; never served. */
  email: string;
  /** Epoch seconds. */
  date: number;
  /** Plain text. */
  text: string;
  approved: boolean;
}

export const serializeComment = (comment: Comment) => JSON.stringify({ format: 1, ...comment });

/** A comment's member in the set of those that wait for approval. */
export const pendingMember = (articleId: string, commentId: string) => JSON.stringify([articleId, commentId]);

/** All of an article's comments, approved or not, oldest first. */
export async function readComments(database: Database, articleId: string): Promise<Comment[]> {
  const comments = new Map<string, Comment>();
  for await (const entries of scanHash(database, database.keys.articleComments(articleId))) {
    for (const [id, json] of entries) comments.set(id, JSON.parse(json) as Comment);
  }
  return [...comments.values()].sort(
    (left, right) => left.date - right.date || left.id.localeCompare(right.id),
  );
}
