import { nowInSeconds } from '../../common/days';
import { dayIn } from '../../common/time-zones';
import type { Database } from '../redis/database';
import { visitReport } from '../visits/report';
import { listSites } from './site-list';

/** Today's views and top pages of the site that has the most views today; `null` without any site. */
export async function busiestToday(database: Database, limit: number) {
  const sites = await Promise.all(
    (await listSites(database)).map(async ({ name: site, timeZone }) => {
      const day = dayIn(timeZone, nowInSeconds());
      const { total, breakdowns } = await visitReport(database, {
        site,
        range: { from: day, to: day },
        limit,
        byDay: true,
      });
      return {
        site,
        day,
        views: total,
        pages: breakdowns.page.map(({ name, count }) => ({ path: name, views: count })),
      };
    }),
  );
  return sites.sort((left, right) => right.views - left.views)[0] ?? null;
}
