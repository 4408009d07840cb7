import { dayIn } from '../../common/time-zones';
import type { Database } from '../redis/database';
import { readCounts, viewsIn } from './counts';
import { listSites } from './site-list';
import { topPages } from './top-pages';
import { windowOfDay } from './windows';
import { nowInSeconds } from '../../common/days';

/** Today's views and top pages of the site that has the most views today; `null` without any site. */
export async function busiestToday(database: Database, limit: number) {
  const sites = await Promise.all(
    (await listSites(database)).map(async ({ name, timeZone }) => {
      const day = dayIn(timeZone, nowInSeconds());
      return { site: name, day, views: viewsIn(await readCounts(database, name, windowOfDay(day))) };
    }),
  );
  const [busiest] = sites.sort((left, right) => right.views - left.views);
  if (!busiest) return null;
  const range = { from: busiest.day, to: busiest.day };
  return { ...busiest, pages: await topPages(database, { site: busiest.site, range, limit }) };
}
