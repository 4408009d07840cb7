import type { Day } from '../../common/days';
import type { Keys } from '../redis/keys';

/** How long the keys of one day stay: all but the daily totals, which stay for good. */
export const DETAIL_DAYS = 400;

/** The keys in which clicks are counted. A link, a campaign and all links together each have such a set, in one slot. */
export interface Scope {
  days: string;
  shares: (day: Day) => string;
  referrers: (day: Day) => string;
  visitors: (day: Day) => string;
  /** Only a group of links ranks them. */
  links?: (day: Day) => string;
  referrersPerDay: number;
}

export const linkScope = (keys: Keys, code: string): Scope => ({
  days: keys.linkDays(code),
  shares: (day) => keys.linkDayShares(code, day),
  referrers: (day) => keys.linkDayReferrers(code, day),
  visitors: (day) => keys.linkDayVisitors(code, day),
  referrersPerDay: 50,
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
    days: keys.clickDays(group),
    shares: (day) => keys.clickDayShares(group, day),
    referrers: (day) => keys.clickDayReferrers(group, day),
    visitors: (day) => keys.clickDayVisitors(group, day),
    links: (day) => keys.clickDayLinks(group, day),
    referrersPerDay: 200,
  };
}

/** The field of a scope's `days` that counts what is no click. */
export const automatedField = (day: Day) => `${day}:automated`;
