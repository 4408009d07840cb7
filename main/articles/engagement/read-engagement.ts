import type { Database } from '../../redis/database';
import { readCountedAs } from '../../site-settings';
import { pageSeries } from '../../traffic/series';
import { readComments } from '../comments';
import { hrefOf } from '../public-articles';
import { readCounts, readHeaders } from '../read-articles';

/** An article's counts, and the last 30 days of views at its present address. */
export async function readEngagement(database: Database, id: string) {
  const [headers, comments, site] = await Promise.all([
    readHeaders(database, [id]),
    readComments(database, id),
    readCountedAs(database),
  ]);
  const path = hrefOf({ id, url: headers[0]?.url ?? '' });
  const [[counts], series] = await Promise.all([
    readCounts(database, headers),
    pageSeries(database, { site, path, range: 'month' }),
  ]);
  const waiting = comments.filter(({ approved }) => !approved).length;
  return { views: 0, likes: 0, comments: 0, ...counts, waiting, series };
}
