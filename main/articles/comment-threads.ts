import type { Comment } from './comments';

export interface Thread {
  first: Comment;
  replies: Comment[];
}

/**
 * Nests comments one level: an answer to a reply joins that reply's thread. A reply whose parent is not among them
 * starts a thread of its own, so every comment is shown once. Threads and replies keep the order that they came in.
 */
export function toThreads(comments: Comment[]): Thread[] {
  const byId = new Map(comments.map((comment) => [comment.id, comment]));
  const firsts = new Map<Comment, Comment>();
  for (const comment of comments) {
    // Parents that an import brought may form a circle, so the way up is remembered.
    const way = new Set<Comment>();
    let top = comment;
    for (let next: Comment | undefined = comment; next && !way.has(next);) {
      top = next;
      if (firsts.has(top)) break;
      way.add(top);
      next = top.parent === undefined ? undefined : byId.get(top.parent);
    }
    const first = firsts.get(top) ?? top;
    for (const passed of way) firsts.set(passed, first);
  }

  const threads = new Map<Comment | undefined, Thread>();
  for (const first of comments) if (firsts.get(first) === first) threads.set(first, { first, replies: [] });
  for (const reply of comments) if (!threads.has(reply)) threads.get(firsts.get(reply))?.replies.push(reply);
  return [...threads.values()];
}
