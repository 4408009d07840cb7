// Published posts by month, from the date index alone.
import { isDay } from '../../common/days';
import { dayIn, startsOfDays } from '../../common/time-zones';
import { indexKey, PUBLISHED_POSTS } from '../articles/shelves';
import type { Database } from '../redis/database';
import { parseScored } from '../redis/scores';

export interface MonthCount {
  /** As `2024-05`. */
  month: string;
  posts: number;
}

/** Another program may give a post any score. The archive has the months of these years. */
const FIRST_YEAR = 1800;
const LAST_YEAR = 2999;

/** The times at which a year or a month begins and has ended, or `undefined` if the text is neither. */
export function boundsOf(period: string, timeZone: string): { start: number; end: number } | undefined {
  const [year = 0, month] = period.split('-').map(Number);
  const firstDay = month === undefined ? `${period}-01-01` : `${period}-01`;
  if (!isDay(firstDay) || year < FIRST_YEAR || year > LAST_YEAR) return undefined;
  const dayAfter = new Date(Date.UTC(year, month ?? 12)).toISOString().slice(0, 10);
  const [start = 0, end = 0] = startsOfDays(timeZone, [firstDay, dayAfter]);
  return { start, end };
}

/** The months that have posts, newest first. Each step jumps to the next of them, over any that have none. */
export async function countByMonth({ redis, keys }: Database, timeZone: string): Promise<MonthCount[]> {
  const index = indexKey(keys, PUBLISHED_POSTS, 'date');
  const months: MonthCount[] = [];
  const earliest = boundsOf(String(FIRST_YEAR), timeZone)?.start ?? 0;
  let before = boundsOf(String(LAST_YEAR), timeZone)?.end ?? 0;
  for (;;) {
    const [newest] = parseScored(
      await redis.zrevrangebyscore(index, `(${before}`, earliest, 'WITHSCORES', 'LIMIT', 0, 1),
    );
    if (!newest) return months;
    const month = dayIn(timeZone, newest.score).slice(0, 7);
    const start = Math.min(boundsOf(month, timeZone)?.start ?? earliest, newest.score);
    months.push({ month, posts: await redis.zcount(index, start, `(${before}`) });
    before = start;
  }
}
