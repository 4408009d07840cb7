import type { Database } from '../../redis/database';
import { splitByQueue } from '../comments';
import { hrefOf } from '../public-articles';
import { readCounts, readHeaders } from '../read-articles';

/** An article's counts, and the address under which its views are counted as traffic. */
export async function readEngagement(database: Database, id: string) {
  const [headers, { waiting }] = await Promise.all([readHeaders(database, [id]), splitByQueue(database, id)]);
  const [counts] = await readCounts(database, headers);
  const path = hrefOf({ id, url: headers[0]?.url ?? '' });
  return { views: 0, likes: 0, comments: 0, ...counts, waiting: waiting.length, path };
}
