import type { Day } from '../../common/days';
import type { Database } from '../redis/database';
import type { Keys } from '../redis/keys';

/** How long a day's estimate of visitors stays. */
export const VISITOR_DAYS = 400;

/** The most days in a report of links. */
export const LONGEST_PERIOD = 3660;

/** The keys of one link, of one campaign or of all links together, which share a slot. */
export interface Scope {
  /** The link's code or the campaign's name. */
  name: string;
  visitors: (day: Day) => string;
  /** These were written by release 0.1.0, and are only read. */
  days: string;
  shares: (day: Day) => string;
  referrers: (day: Day) => string;
  links?: (day: Day) => string;
}

export const linkScope = (keys: Keys, code: string): Scope => ({
  name: code,
  visitors: (day) => keys.linkDayVisitors(code, day),
  days: keys.linkDays(code),
  shares: (day) => keys.linkDayShares(code, day),
  referrers: (day) => keys.linkDayReferrers(code, day),
});

/** Campaigns match without regard to case, and their names hold nothing that means something in a key. */
export const campaignGroup = (campaign: string) =>
  `campaign-${campaign
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/[%:{}]/g, encodeURIComponent)}`;

/** The links of a campaign, or with none all links. */
export function groupScope(keys: Keys, campaign = ''): Required<Scope> {
  const group = campaign ? campaignGroup(campaign) : 'all';
  return {
    name: campaign,
    visitors: (day) => keys.clickDayVisitors(group, day),
    days: keys.clickDays(group),
    shares: (day) => keys.clickDayShares(group, day),
    referrers: (day) => keys.clickDayReferrers(group, day),
    links: (day) => keys.clickDayLinks(group, day),
  };
}

/** Those of the days on which release 0.1.0 counted requests, each with its place in the list. */
export async function readOldDays({ redis }: Database, scope: Scope, days: Day[]) {
  const counts = await redis.hmget(scope.days, ...days, ...days.map((day) => `${day}:automated`));
  return days
    .map((day, at) => ({
      day,
      at,
      clicks: Number(counts[at]) || 0,
      automated: Number(counts[days.length + at]) || 0,
    }))
    .filter(({ clicks, automated }) => clicks + automated > 0);
}
