import { utcDay, type Day } from '../../common/days';
import { startCounter, type CounterOptions } from '../redis/counter';
import type { Database } from '../redis/database';
import type { Increments } from '../redis/increments';
import { DIRECT } from '../visitors/referrer';
import { describeVisitor, kindOfVisit, type Visit } from '../visitors/visitor';
import type { Link } from './link';
import { automatedField, DETAIL_DAYS, groupScope, linkScope, type Scope } from './scopes';

const HOUR_MS = 3_600_000;
const DETAIL = { expiry: DETAIL_DAYS * 86_400 };

type Clicked = Pick<Link, 'code' | 'campaign'>;

/** Adds one request to the keys of one scope. */
type Tally = (increments: Increments, click: Click | undefined) => void;

/** A request by a person. */
interface Click {
  code: string;
  observation: number | undefined;
  referrer: string;
  /** Fields of the day's `shares`, such as `country:DE`. */
  shares: string[];
}

/** The keys are named once, not for each click. */
function tallyFor(scope: Scope, day: Day): Tally {
  const [shares, referrers, visitors] = [scope.shares(day), scope.referrers(day), scope.visitors(day)];
  const links = scope.links?.(day);
  const capped = { ...DETAIL, cap: scope.referrersPerDay };
  return (increments, click) => {
    increments.addToField(scope.days, click ? day : automatedField(day));
    if (!click) return;
    for (const field of click.shares) increments.addToField(shares, field, 1, DETAIL);
    if (click.observation !== undefined) increments.addDistinct(visitors, click.observation, DETAIL);
    if (click.referrer !== DIRECT) increments.addToMember(referrers, click.referrer, 1, capped);
    if (links) increments.addToMember(links, click.code, 1, DETAIL);
  };
}

/** Counts requests for links: for the link, for its campaign and for all links. */
export function startClickRecorder(database: Database, options?: CounterOptions) {
  const { keys } = database;
  const counter = startCounter(database, options);

  function prepare({ code, campaign }: Clicked, hour: number) {
    const day = utcDay(hour * HOUR_MS);
    const [link, visits, visitors] = [keys.link(code), keys.linkVisits(code), keys.linkVisitors(code)];
    const own = tallyFor(linkScope(keys, code), day);
    const ownWithTotals: Tally = (increments, click) => {
      increments.require(link);
      own(increments, click);
      if (!click) return;
      increments.add(visits);
      if (click.observation !== undefined) increments.addDistinct(visitors, click.observation);
    };
    const groups = [groupScope(keys), ...(campaign ? [groupScope(keys, campaign)] : [])];
    const tallies = new Map([[link, ownWithTotals]]);
    for (const scope of groups) tallies.set(scope.days, tallyFor(scope, day));
    return { hour, hourField: `hour:${hour % 24}`, tallies };
  }
  const prepared = new WeakMap<Clicked, ReturnType<typeof prepare>>();

  /** Returns false if the buffer is full, and the request therefore not counted. */
  function record(link: Clicked, visit: Visit, epochMs = Date.now()): boolean {
    const hour = Math.floor(epochMs / HOUR_MS);
    let plan = prepared.get(link);
    if (plan?.hour !== hour) prepared.set(link, (plan = prepare(link, hour)));

    let click: Click | undefined;
    if (kindOfVisit(visit) === 'person') {
      const { observation, referrer, country, browser, device } = describeVisitor(visit);
      const shares = [plan.hourField, `country:${country}`, `browser:${browser}`, `device:${device}`];
      click = { code: link.code, observation, referrer, shares };
    }
    let admitted = false;
    for (const [group, tally] of plan.tallies) {
      admitted = counter.count(group, (increments) => tally(increments, click), admitted);
      if (!admitted) break;
    }
    return admitted;
  }

  return { record, flush: counter.flush, close: counter.close };
}
