import { utcDay, type Day } from '../../common/days';
import { DELETED_LINK, type VisitFilter } from '../../common/visits';
import type { Database } from '../redis/database';
import type { Keys } from '../redis/keys';
import { readTop } from '../redis/scores';
import { readCountedAs } from '../site-settings';
import { readSite } from '../traffic/sites';
import type { Window } from '../traffic/windows';
import { DIRECT } from '../visitors/referrer';
import type { Totals } from '../visits/blocks';
import { linkCollection } from '../visits/days';
import { fieldsFromCounters } from '../visits/old-counters';
import { nothingKept, type Reads } from '../visits/store';
import type { OutsideTotals, Question, Subject } from '../visits/subject';
import { estimateVisitors } from '../visits/visitors';
import { groupScope, linkScope, LONGEST_PERIOD, readOldDays, type Scope } from './scopes';

/** Of a day that release 0.1.0 counted: its referrers are fewer, and its further links are in no ranking. */
const MOST_MEMBERS = 2000;
/** A filter on more links than this is answered from the daily rankings of all links. */
const MOST_SCOPES = 100;

const dayOf = ({ start }: Window) => utcDay(1000 * start);

/** The keys that hold exactly what a filter asks for, if there are such. */
function scopesFor(keys: Keys, { link, campaign, ...others }: VisitFilter): Scope[] | undefined {
  if (Object.keys(others).length > 0 || (link && campaign) || (link ?? campaign ?? []).length > MOST_SCOPES)
    return undefined;
  if (link) return link.map((code) => linkScope(keys, code));
  return (campaign ?? ['']).map((name) => groupScope(keys, name));
}

async function readOldDay({ redis }: Database, scope: Scope, day: Day, clicks: number, automated: number) {
  const [counters, referrers, links] = await Promise.all([
    redis.hgetall(scope.shares(day)),
    readTop(redis, scope.referrers(day), 0, MOST_MEMBERS),
    scope.links ? readTop(redis, scope.links(day), 0, MOST_MEMBERS) : [{ member: scope.name, score: clicks }],
  ]);
  const hours = Array.from({ length: 24 }, (_, hour) => Number(counters[`hour:${hour}`]) || 0);
  // Clicks without a referrer were not listed.
  const referred = referrers.reduce((sum, { score }) => sum + score, 0);
  const direct = { member: DIRECT, score: Math.max(0, hours.reduce((sum, count) => sum + count) - referred) };
  const fields: Totals['fields'] = {
    ...fieldsFromCounters(counters, [...referrers, direct]),
    link: links.map(({ member, score }) => [member, score]),
    campaign: scope.links && scope.name ? [[scope.name, clicks]] : [],
    kind: [
      ['click', clicks],
      ['automated', automated],
    ],
  };
  return { fields, hours };
}

/** The figures that release 0.1.0 counted, by UTC day. They are read where they lie. */
async function readOldTotals(database: Database, days: Day[], filter: VisitFilter): Promise<OutsideTotals[]> {
  const scopes = scopesFor(database.keys, filter);
  const readScope = async (scope: Scope) => {
    const counted = await readOldDays(database, scope, days);
    return Promise.all(
      counted.map(async ({ day, at, clicks, automated }) => ({
        step: at,
        totals: await readOldDay(database, scope, day, clicks, automated),
        isFiltered: scopes !== undefined,
      })),
    );
  };
  return (await Promise.all((scopes ?? [groupScope(database.keys)]).map(readScope))).flat();
}

export async function linkSubject(reads: Reads): Promise<Subject> {
  const site = await reads.read('links site', async (database) =>
    readSite(database, await readCountedAs(database)),
  );
  if (!site) throw nothingKept();
  const nameOf = (what: string, { steps, filter }: Question) =>
    reads.nameFor(`links ${what}`, [steps.period, filter]);

  return {
    name: 'links',
    timeZone: site.timeZone,
    mostDays: LONGEST_PERIOD,
    collection: linkCollection,
    async readOutsideTotals(question) {
      const { steps, filter } = question;
      if (steps.grain !== 'day') return [];
      const read = (database: Database) => readOldTotals(database, steps.windows.map(dayOf), filter);
      return (await reads.read(nameOf('old', question), read)) ?? [];
    },
    async readVisitors(question, chart) {
      // Estimates are kept by the day, for each link, for each campaign and for all links.
      if (question.steps.grain !== 'day' || question.filter.link?.includes(DELETED_LINK)) return undefined;
      return reads.read(
        nameOf(`visitors by ${chart.grain} in ${question.timeZone}`, question),
        async (database) => {
          const [scope, secondScope] = scopesFor(database.keys, question.filter) ?? [];
          if (!scope || secondScope) return undefined;
          const keyOf = (window: Window) =>
            window.grain === 'day' ? scope.visitors(dayOf(window)) : undefined;
          return estimateVisitors(database, question, chart, keyOf);
        },
      );
    },
  };
}
