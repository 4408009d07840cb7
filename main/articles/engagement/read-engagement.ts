import type { Database } from '../../redis/database';
import { splitByQueue } from '../comments';
import { readCounts, readHeaders } from '../read-articles';

/** An article's counts, and how many of its comments wait for approval. */
export async function readEngagement(database: Database, id: string) {
  const [headers, { waiting }] = await Promise.all([readHeaders(database, [id]), splitByQueue(database, id)]);
  const [counts] = await readCounts(database, headers);
  return { views: 0, likes: 0, comments: 0, ...counts, waiting: waiting.length };
}
