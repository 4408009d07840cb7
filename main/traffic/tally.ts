import { dayIn } from '../../common/time-zones';
import type { Increments, KeyLimits } from '../redis/increments';
import type { Keys } from '../redis/keys';
import { referrerHost } from '../visitors/referrer';
import { describeVisitor } from '../visitors/visitor';
import { kindOfRequest, pathOf, type Request, type RequestKind } from './request';
import type { Site } from './sites';
import { keysOf, SECONDS, windowAt, windowOfDay, type Grain, type Window, type WindowKeys } from './windows';
import { nowInSeconds } from '../../common/days';

/** The most distinct names in one window. Further ones are counted together as "(other)". */
export const CAPS = { pages: 100_000, missing: 10_000, referrers: 2000 };

/** Minutes and the details of hours are read only for the last hour, the last day and the period before each. */
const MINUTES_MATTER_FOR = 2 * SECONDS.hour + SECONDS.minute;
const HOURS_MATTER_FOR = 2 * SECONDS.day + SECONDS.hour;

/** Every time zone's midnight is on a quarter of an hour. */
const QUARTER = 900;

/** A window, as it is written to. */
interface Target extends WindowKeys {
  limits: Record<keyof typeof CAPS | 'plain', KeyLimits>;
  /** Otherwise only pages and kinds are counted. */
  detailed: boolean;
}

/** The fields of a counts hash are named `kind:view`, `status:200`. A text that is used again is hashed only once. */
function fieldNames(facet: string) {
  const names = new Map<string | number, string>();
  return (value: string | number): string => {
    let name = names.get(value);
    if (name === undefined) names.set(value, (name = `${facet}:${value}`));
    return name;
  };
}

const kindField = fieldNames('kind');
const statusField = fieldNames('status');
const countryField = fieldNames('country');
const browserField = fieldNames('browser');
const deviceField = fieldNames('device');

function createTargets(keys: Keys, site: Site): (time: number) => Target[] {
  const expiries = {
    minute: MINUTES_MATTER_FOR,
    hour: site.keepHours * SECONDS.hour,
    day: site.keepDays * SECONDS.day,
  };
  // Maps find a key fastest when it is the very same string, so neighbouring times share their targets.
  const latest: Partial<Record<Grain, Target>> = {};
  function targetOf(window: Window, detailed: boolean): Target {
    const windowKeys = keysOf(keys, site.name, window);
    const same = latest[window.grain];
    if (same?.pages === windowKeys.pages && same.detailed === detailed) return same;
    const expiry = expiries[window.grain];
    const limits = {
      plain: { expiry },
      pages: { expiry, cap: CAPS.pages },
      missing: { expiry, cap: CAPS.missing },
      referrers: { expiry, cap: CAPS.referrers },
    };
    return (latest[window.grain] = { ...windowKeys, limits, detailed });
  }

  const known = new Map<number, Target[]>();
  let now = nowInSeconds();
  return (time) => {
    // `now` is only ever too early, which at worst counts a detail that nobody reads.
    const step = now - time < MINUTES_MATTER_FOR + QUARTER ? SECONDS.minute : QUARTER;
    const start = time - (time % step);
    let targets = known.get(start);
    if (targets) return targets;

    if (known.size >= 10_000) known.clear();
    now = nowInSeconds();
    targets = [
      targetOf(windowOfDay(dayIn(site.timeZone, start)), true),
      targetOf(windowAt('hour', start), now - start < HOURS_MATTER_FOR),
    ];
    if (now - start < MINUTES_MATTER_FOR) targets.push(targetOf(windowAt('minute', start), true));
    known.set(start, targets);
    return targets;
  };
}

/** Adds one request to the increments, and says what it was. */
export type Tally = (increments: Increments, request: Request) => RequestKind;

/** The one place that decides which keys a request goes into, whether it came from a file, syslog or the site. */
export function createTally(keys: Keys, site: Site): Tally {
  const targetsAt = createTargets(keys, site);
  // A log's times are whole minutes, so most are that of the line before.
  let time = NaN;
  let targets: Target[] = [];

  return (increments, request) => {
    const path = pathOf(request.target);
    const kind = kindOfRequest(request, path);
    const visitor = kind === 'view' ? describeVisitor(request) : undefined;
    const internal = visitor && request.host && visitor.referrer === referrerHost(`http://${request.host}`);
    if (request.time !== time) targets = targetsAt((time = request.time));

    const ofKind = kindField(kind);
    for (const { pages, counts, missing, referrers, visitors, limits, detailed } of targets) {
      increments.addToField(counts, ofKind, 1, limits.plain);
      if (visitor) increments.addToMember(pages, path, 1, limits.pages);
      if (!detailed) continue;
      increments.addToField(counts, statusField(request.status));
      if (request.status === 404) increments.addToMember(missing, path, 1, limits.missing);
      if (!visitor) continue;
      increments.addToField(counts, countryField(visitor.country));
      increments.addToField(counts, browserField(visitor.browser));
      increments.addToField(counts, deviceField(visitor.device));
      if (!internal) increments.addToMember(referrers, visitor.referrer, 1, limits.referrers);
      if (visitor.observation !== undefined)
        increments.addDistinct(visitors, visitor.observation, limits.plain);
    }
    return kind;
  };
}
