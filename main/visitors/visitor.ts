import type { IncomingHttpHeaders } from 'node:http';
import { observe, type Observation } from '../redis/hyperloglog';
import { normalizeAddress } from './address';
import { describeAgent } from './agent';
import { countryOf } from './country';
import { remembered } from './remembered';

/** What links, pages and logs all know about a request. */
export interface Visit {
  method: string;
  /** As the socket, a trusted proxy or the log gives it. */
  client: string;
  agent?: string;
  referrer?: string;
  prefetch?: boolean;
}

export type VisitKind = 'person' | 'bot' | 'head' | 'prefetch';

export interface Visitor {
  /** What a HyperLogLog keeps of the address, which itself goes no further. Nothing if a log has no address. */
  observation: Observation | undefined;
  country: string;
  browser: string;
  device: string;
}

/** Whether a `Sec-Purpose` header, or an older one like it, says that nobody is looking yet. */
export const isPrefetch = (purpose: unknown) =>
  typeof purpose === 'string' && /prefetch|preview/i.test(purpose);

export const visitOf = (method: string, client: string, headers: IncomingHttpHeaders): Visit => ({
  method,
  client,
  agent: headers['user-agent'],
  referrer: headers.referer,
  prefetch: isPrefetch(headers['sec-purpose'] ?? headers.purpose ?? headers['x-purpose'] ?? headers['x-moz']),
});

/** Only a `person` is a click or a view. */
export function kindOfVisit({ method, agent, prefetch }: Visit): VisitKind {
  if (describeAgent(agent).bot) return 'bot';
  return method === 'HEAD' ? 'head' : prefetch ? 'prefetch' : 'person';
}

const describeClient = remembered(8_000_000, (client) => {
  const address = normalizeAddress(client);
  return { observation: address ? observe(address) : undefined, country: countryOf(address) };
});

export function describeVisitor({ client, agent }: Visit): Visitor {
  const { observation, country } = describeClient(client);
  const { browser, device } = describeAgent(agent);
  return { observation, country, browser, device };
}
