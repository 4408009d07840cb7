import { INTERNAL } from '../../common/visits';
import { DIRECT, referrerHost, siteOfHost } from '../visitors/referrer';
import { remembered } from '../visitors/remembered';
import type { Visitor } from '../visitors/visitor';
import { joinFields } from './rows';

/** What an address says of the campaign that it was made for. */
export interface Utm {
  source: string;
  medium: string;
  campaign: string;
}

/** Anyone can make values up, so they are cut. */
const LONGEST_VALUE = 100;

/** Nothing if the address has no such parameter. */
export function utmOf(address: string): Utm | undefined {
  const start = address.indexOf('?');
  if (start < 0 || !address.includes('utm_', start)) return undefined;
  const [query] = address.slice(start).split('#', 1);
  const parameters = new URLSearchParams(query);
  const read = (name: string) => (parameters.get(name) ?? '').trim().slice(0, LONGEST_VALUE);
  return { source: read('utm_source'), medium: read('utm_medium'), campaign: read('utm_campaign') };
}

const describeReferrer = remembered(2_000_000, (referrer) => {
  const host = referrerHost(referrer);
  const source = siteOfHost(host);
  return { host, source, origin: joinFields(source, '', '', host) };
});

const WITHIN_SITE = { host: INTERNAL, source: INTERNAL, origin: joinFields(INTERNAL, '', '', INTERNAL) };

/** A row's `origin`. The source is `utm_source`, else the referrer's site, else Direct. */
export function originOf(utm: Utm | undefined, referrer = '', ownHost?: string): string {
  let from = describeReferrer(referrer);
  if (ownHost && from.host !== DIRECT && from.host === referrerHost(`http://${ownHost}`)) from = WITHIN_SITE;
  return utm ? joinFields(utm.source || from.source, utm.medium, utm.campaign, from.host) : from.origin;
}

/** By browser, device and country, which all come from fixed lists. */
const readers = new Map<string, Map<string, Map<string, string>>>();

function within<Value>(map: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  let inner = map.get(key);
  if (!inner) map.set(key, (inner = new Map<string, Value>()));
  return inner;
}

/** A row's `reader`. It is the same string each time, which a dictionary finds much faster than an equal one. */
export function readerOf({ country, browser, device }: Visitor): string {
  const byCountry = within(within(readers, browser), device);
  let reader = byCountry.get(country);
  if (reader === undefined) byCountry.set(country, (reader = joinFields(country, browser, device)));
  return reader;
}
