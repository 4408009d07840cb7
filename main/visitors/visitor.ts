import type { IncomingHttpHeaders } from 'node:http';
import { observe, type Observation } from '../redis/hyperloglog';
import type { Term } from '../visits/dictionary';
import { normalizeAddress } from './address';
import { describeAgent, type Agent } from './agent';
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

export interface Client {
  /** It stays in memory. Redis gets only the observation. */
  address: string;
  /** What a HyperLogLog keeps of the address. Nothing if a log has none. */
  observation: Observation | undefined;
  country: string;
  /** The agent that it last came with, and the `reader` of that row. Most clients have only one. */
  agent: Agent | undefined;
  reader: Term | undefined;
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

export function lookUpClient(client: string): Client {
  const address = normalizeAddress(client);
  const observation = address ? observe(address) : undefined;
  return { address, observation, country: countryOf(address), agent: undefined, reader: undefined };
}

export const describeClient = remembered(2_000_000, lookUpClient);
