import { LRUCache } from 'lru-cache';
import { nowInSeconds, utcDay } from '../../common/days';
import { dayIn } from '../../common/time-zones';
import type { Increments, KeyIncrements, KeyLimits } from '../redis/increments';
import type { Keys } from '../redis/keys';
import { additionsTo, DAY_FIELDS, minuteOfDay, MINUTES_MATTER_FOR, ROW_SIZE, rowTime } from '../visits/days';
import type { DayAdditions } from '../visits/days';
import { originOf, readerOf } from '../visits/describe';
import { Term } from '../visits/dictionary';
import { byColumn, joinFields } from '../visits/rows';
import { createRequestJudge, REQUEST_KINDS, type DescribedRequest, type RequestKind } from './request';
import { siteCollection, type Site } from './sites';
import { keysOf, SECONDS, windowAt, windowOfDay, type Grain, type Window } from './windows';

/** The most distinct paths in one window. Past that, the least frequent are counted together as "(other)". */
const CAPS = { pages: 100_000, missing: { minute: 100, hour: 500, day: 2000 } };
/** Anyone can ask for paths that do not exist, so little of each is kept. */
const LONGEST_MISSING_PATH = 200;

/** The visitors and missing paths of hours are read only for the last day and the day before it. */
const HOURS_MATTER_FOR = 2 * SECONDS.day + SECONDS.hour;

/** A window, as it is written to. */
interface Target {
  pages: string;
  pageLimits: KeyLimits;
  /** Without these only its pages are counted. */
  details?: { visitors: string; missing: string; limits: KeyLimits };
}

function createTargets(keys: Keys, site: Site) {
  const expiries: Record<Grain, number> = {
    minute: MINUTES_MATTER_FOR,
    hour: site.keepHours * SECONDS.hour,
    day: site.keepDays * SECONDS.day,
  };
  function targetOf(window: Window, isDetailed: boolean): Target {
    const { pages, visitors, missing } = keysOf(keys, site.name, window);
    const expiry = expiries[window.grain];
    const limits = { expiry, cap: CAPS.missing[window.grain] };
    return {
      pages,
      pageLimits: { expiry, cap: CAPS.pages },
      details: isDetailed ? { visitors, missing, limits } : undefined,
    };
  }
  // Maps find a key fastest when it is the very same string, so the times of one window share its target.
  const made = new LRUCache<string, Target>({ max: 20_000 });
  function sharedTarget(window: Window, isDetailed: boolean): Target {
    const target = made.get(window.stamp) ?? targetOf(window, isDetailed);
    made.set(window.stamp, target);
    return target;
  }

  return (time: number) => {
    const age = nowInSeconds() - time;
    const siteDay = dayIn(site.timeZone, time);
    const targets = [
      sharedTarget(windowOfDay(siteDay), true),
      sharedTarget(windowAt('hour', time), age < HOURS_MATTER_FOR + SECONDS.hour),
    ];
    if (age < MINUTES_MATTER_FOR) targets.push(targetOf(windowAt('minute', time), true));
    const windowField = DAY_FIELDS.window(siteDay, site.timeZone);
    return { targets, day: utcDay(1000 * time), minute: minuteOfDay(time), windowField };
  };
}

/** By kind and status, which has three digits. */
const outcomes = new Array<Term | undefined>(1000 * REQUEST_KINDS.length).fill(undefined);

const outcomeOf = (kind: RequestKind, status: number) =>
  (outcomes[1000 * REQUEST_KINDS.indexOf(kind) + status] ??= new Term(joinFields(kind, `${status}`)));

/** The row of a request that is no view has only an outcome. */
const BLANK = byColumn(() => new Term(''));

const shortened = (path: string) =>
  path.length > LONGEST_MISSING_PATH ? `${path.slice(0, LONGEST_MISSING_PATH)}…` : path;

/** Adds one request to the increments, and says what it was. */
export type Tally = (increments: Increments, request: DescribedRequest) => RequestKind;

/** Where in some increments the requests of one row's time are added. */
interface Destination {
  increments: Increments;
  /** As `rowTime` gives it. */
  start: number;
  minute: number;
  additions: DayAdditions;
  pages: KeyIncrements[];
  visitors: KeyIncrements[];
  missing: KeyIncrements[];
}

/** The one place that decides which keys a request goes into, whether it came from a file, syslog or the site. */
export function createTally(keys: Keys, site: Site): Tally {
  const collection = siteCollection(keys, site);
  const targetsAt = createTargets(keys, site);
  const judge = createRequestJudge();
  const known = new Map<number, ReturnType<typeof targetsAt>>();
  /** Most requests have the time of the one before. */
  let latest: Destination | undefined;
  let latestTime = 0;

  function moveTo(increments: Increments, time: number): Destination {
    latestTime = time;
    const start = rowTime(time);
    if (latest?.start === start && latest.increments === increments) return latest;
    if (known.size >= 50_000) known.clear();
    const place = known.get(start) ?? targetsAt(start);
    known.set(start, place);
    const additions = additionsTo(increments, collection, place.day);
    additions.fields.set(place.windowField, '1');
    latest = { increments, start, minute: place.minute, additions, pages: [], visitors: [], missing: [] };
    for (const { pages, pageLimits, details } of place.targets) {
      latest.pages.push(increments.forKey('members', pages, pageLimits));
      if (!details) continue;
      latest.visitors.push(increments.forKey('distinct', details.visitors, details.limits));
      latest.missing.push(increments.forKey('members', details.missing, details.limits));
    }
    return latest;
  }

  return (increments, request) => {
    const { time, status, target, client, referrer } = request;
    const to = latestTime === time && latest?.increments === increments ? latest : moveTo(increments, time);
    const kind = judge(request);
    const isView = kind === 'view' && client !== undefined && referrer !== undefined;
    const row = {
      place: isView ? target.place : BLANK.place,
      origin: isView ? originOf(request.utm, referrer) : BLANK.origin,
      reader: isView ? readerOf(client, request.agent) : BLANK.reader,
      outcome: outcomeOf(kind, status),
    };
    if (to.additions.addRow(to.minute, row)) increments.size += ROW_SIZE;

    if (isView) {
      const { observation } = client;
      for (const pages of to.pages) pages.add(target.path);
      if (observation !== undefined) for (const visitors of to.visitors) visitors.addDistinct(observation);
    } else if (status === 404) for (const missing of to.missing) missing.add(shortened(target.path));
    return kind;
  };
}
