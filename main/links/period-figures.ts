import { addDays, daysOf, type Day, type Period } from '../../common/days';
import { startsOfDays } from '../../common/time-zones';
import type { VisitFilter } from '../../common/visits';
import type { Database } from '../redis/database';
import { scanSorted } from '../redis/scan';
import { startCount } from '../visits/count';
import { linkCollection } from '../visits/days';
import { startReading, storeOf } from '../visits/store';
import { groupScope, linkScope, readOldDays, VISITOR_DAYS } from './scopes';

/**
 * The figures of each link in some days, from one pass for all links. They are those of the clicks that pass the
 * filter, as in the chart: with a campaign, the clicks that counted for it, whichever campaign each link is in now.
 */
export async function readPeriodFigures(
  database: Database,
  period: Period,
  timeZone: string,
  filter: VisitFilter,
) {
  const { redis, keys } = database;
  const periodDays = daysOf(period);
  const isInPeriod = (day: Day) => day >= period.from && day <= period.to;
  const around = daysOf({ from: addDays(period.from, -1), to: addDays(period.to, 1) });
  const { vocabulary, days } = await startReading(storeOf(database)).readDays(
    'links',
    linkCollection,
    around,
  );
  const boundaries = startsOfDays(timeZone, [period.from, addDays(period.to, 1)]);
  // Visitors, and the days that release 0.1.0 counted, are kept only by link and by campaign.
  const isByScope = Object.keys(filter).every((field) => field === 'link' || field === 'campaign');
  const campaigns = filter.campaign;

  function countByLink(kind: string) {
    const count = startCount(vocabulary, { boundaries, stepsBefore: 0, filter, series: [], kind });
    for (const { day, blocks } of days) {
      count.addRows(
        Date.parse(day) / 1000,
        blocks.flatMap(({ rows }) => rows ?? []),
      );
      for (const { totals } of blocks)
        if (totals && kind === 'click' && isInPeriod(day)) count.addTotals(0, totals);
    }
    return new Map(
      count
        .finish()
        .sharesOf('link')
        .map((share) => [share.name, share.count]),
    );
  }
  const clicks = countByLink('click');
  const automated = countByLink('automated');

  const activeDays = days
    .filter(({ day, blocks }) => blocks.length > 0 && isInPeriod(day))
    .map(({ day }) => day);
  for (const campaign of isByScope ? (campaigns ?? ['']) : []) {
    const group = groupScope(keys, campaign);
    for (const { day } of await readOldDays(database, group, periodDays)) {
      activeDays.push(day);
      if (!campaigns) continue;
      const ranking = new Map<string, string>();
      for await (const entries of scanSorted(database, group.links(day)))
        for (const [code, score] of entries) ranking.set(code, score);
      for (const [code, score] of ranking) clicks.set(code, (clicks.get(code) ?? 0) + Number(score));
    }
  }
  const visitorDays = [...new Set(activeDays)].sort().slice(-VISITOR_DAYS);

  async function figuresOf(code: string) {
    const scope = linkScope(keys, code);
    const figures = { clicks: clicks.get(code) ?? 0, visitors: 0, automated: automated.get(code) ?? 0 };
    if (!isByScope) return { ...figures, visitors: undefined };
    for (const old of await readOldDays(database, scope, periodDays)) {
      if (!campaigns) figures.clicks += old.clicks;
      figures.automated += old.automated;
    }
    if (figures.clicks > 0 && visitorDays.length > 0)
      figures.visitors = Math.min(figures.clicks, await redis.pfcount(visitorDays.map(scope.visitors)));
    return figures;
  }
  return { clickedCodes: [...clicks.keys()], figuresOf };
}
