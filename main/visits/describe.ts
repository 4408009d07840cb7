import { INTERNAL } from '../../common/visits';
import { DIRECT, referrerHost, siteOfHost } from '../visitors/referrer';
import { remembered } from '../visitors/remembered';
import type { Agent } from '../visitors/agent';
import type { Client } from '../visitors/visitor';
import { Term } from './dictionary';
import { joinFields } from './rows';

/** What an address says of the campaign that it was made for. */
export interface Utm {
  source: string;
  medium: string;
  campaign: string;
  /** The origins that have been made of it, by the referring host. */
  origins?: Map<string, Term>;
}

const MOST_ORIGINS = 16;

/** Anyone can make values up, so they are cut. */
const LONGEST_VALUE = 100;

const describeQuery = remembered(1_000_000, (query): Utm => {
  const parameters = new URLSearchParams(query.split('#', 1)[0]);
  const read = (name: string) => (parameters.get(name) ?? '').trim().slice(0, LONGEST_VALUE);
  return {
    source: read('utm_source'),
    medium: read('utm_medium'),
    campaign: read('utm_campaign'),
    origins: undefined,
  };
});

/** Nothing if the address has no such parameter. */
export function utmOf(address: string): Utm | undefined {
  const start = address.indexOf('?');
  return start >= 0 && address.includes('utm_', start) ? describeQuery(address.slice(start)) : undefined;
}

export interface Referrer {
  host: string;
  source: string;
  /** The `origin` of a row that has no campaign parameters. */
  origin: Term;
}

const describeHost = remembered(1_000_000, (host): Referrer => {
  const source = siteOfHost(host);
  return { host, source, origin: new Term(joinFields(source, '', '', host)) };
});

/** `ownHost` is the host that the request was for, where that is known. */
export function referrerOf(referrer?: string, ownHost?: string): Referrer {
  const host = referrerHost(referrer);
  return describeHost(
    ownHost && host !== DIRECT && host === referrerHost(`http://${ownHost}`) ? INTERNAL : host,
  );
}

/** A row's `origin`. The source is `utm_source`, else the referrer's site, else Direct. */
export function originOf(utm: Utm | undefined, { host, source, origin }: Referrer): Term {
  if (!utm) return origin;
  const origins = (utm.origins ??= new Map<string, Term>());
  let joined = origins.get(host);
  if (joined !== undefined) return joined;
  joined = new Term(joinFields(utm.source || source, utm.medium, utm.campaign, host));
  if (origins.size < MOST_ORIGINS) origins.set(host, joined);
  return joined;
}

/** By browser, device and country, which all come from fixed lists. */
const readers = new Map<string, Map<string, Map<string, Term>>>();

function within<Value>(map: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  let inner = map.get(key);
  if (!inner) map.set(key, (inner = new Map<string, Value>()));
  return inner;
}

/** A row's `reader`. */
export function readerOf(client: Client, agent: Agent): Term {
  if (client.reader && client.agent === agent) return client.reader;
  const { country } = client;
  const { browser, device } = agent;
  const byCountry = within(within(readers, browser), device);
  let reader = byCountry.get(country);
  if (!reader) byCountry.set(country, (reader = new Term(joinFields(country, browser, device))));
  client.agent = agent;
  return (client.reader = reader);
}
