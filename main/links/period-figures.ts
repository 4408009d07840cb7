import { addDays, daysOf, type Period } from '../../common/days';
import type { Database } from '../redis/database';
import { scanSorted } from '../redis/scan';
import { startCount } from '../visits/count';
import { linkCollection } from '../visits/days';
import { startReading, storeOf } from '../visits/store';
import { groupScope, linkScope, readOldDays, VISITOR_DAYS } from './scopes';

/**
 * The figures of each link in some UTC days, from one pass for all links. With a campaign they are those of the
 * clicks that counted for it, as in its chart, whichever campaign each link is in now.
 */
export async function readPeriodFigures(database: Database, period: Period, campaign?: string) {
  const { redis, keys } = database;
  const periodDays = daysOf(period);
  const { vocabulary, days } = await startReading(storeOf(database)).readDays(
    'links',
    linkCollection,
    periodDays,
  );
  const boundaries = [period.from, addDays(period.to, 1)].map((day) => Date.parse(day) / 1000);
  const filter = campaign ? { campaign: [campaign.trim()] } : {};

  function countByLink(kind: string) {
    const count = startCount(vocabulary, { boundaries, stepsBefore: 0, filter, series: [], kind });
    for (const { day, blocks } of days) {
      count.addRows(
        Date.parse(day) / 1000,
        blocks.flatMap(({ rows }) => rows ?? []),
      );
      for (const { totals } of blocks) if (totals && kind === 'click') count.addTotals(0, totals);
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

  const group = groupScope(keys, campaign);
  const oldDays = await readOldDays(database, group, periodDays);
  for (const { day } of campaign ? oldDays : []) {
    const ranking = new Map<string, string>();
    for await (const entries of scanSorted(database, group.links(day)))
      for (const [code, score] of entries) ranking.set(code, score);
    for (const [code, score] of ranking) clicks.set(code, (clicks.get(code) ?? 0) + Number(score));
  }
  const activeDays = [...days.filter(({ blocks }) => blocks.length > 0), ...oldDays].map(({ day }) => day);
  const visitorDays = [...new Set(activeDays)].sort().slice(-VISITOR_DAYS);

  async function figuresOf(code: string) {
    const scope = linkScope(keys, code);
    const figures = { clicks: clicks.get(code) ?? 0, visitors: 0, automated: automated.get(code) ?? 0 };
    for (const old of await readOldDays(database, scope, periodDays)) {
      if (!campaign) figures.clicks += old.clicks;
      figures.automated += old.automated;
    }
    if (figures.clicks > 0 && visitorDays.length > 0)
      figures.visitors = Math.min(figures.clicks, await redis.pfcount(visitorDays.map(scope.visitors)));
    return figures;
  }
  return { clickedCodes: [...clicks.keys()], figuresOf };
}
