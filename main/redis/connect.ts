import type { Cluster, Redis, RedisOptions } from 'ioredis';
import { RubricError } from '../../common/errors';
import { nameOf, type Address, type Endpoint, type Place } from './address';
import { intercept, openClient } from './client';
import { openCluster } from './cluster';
import { connectorFor } from './connector';
import type { Route } from './dial';
import { openRoute } from './route';
import { watchSentinels } from './sentinel';
import { checkSettings, type ConnectionSettings } from './settings';

export type Client = Redis | Cluster;

interface Plan<Kind extends Address['kind'] = Address['kind']> {
  address: Address & { kind: Kind };
  settings: ConnectionSettings;
  route: Route;
}

const credentials = ({ address, settings }: Plan): RedisOptions => ({
  username: address.username,
  password: address.password ?? settings.password,
});

/** `locate` is asked anew for each reconnection. */
async function openServer(plan: Plan, locate: () => Place | Promise<Place>): Promise<Redis> {
  const { address, settings, route } = plan;
  let name = '';
  let role: string | undefined;
  const Connector = connectorFor({
    async dial(_, signal) {
      const place = await locate();
      name = nameOf(place);
      return route.dial(place, signal);
    },
    accepts(found) {
      role = found;
      return address.kind !== 'sentinel' || role !== 'slave';
    },
  });
  const options = {
    ...credentials(plan),
    Connector,
    db: address.database,
    // A primary that has become a replica: after a hosted service's failover, the same name leads to the new one.
    reconnectOnError: ({ message }: Error) => role === 'master' && /\bREADONLY\b/.test(message),
  };
  const redis = await openClient(options, () => `Redis at ${name}`).catch((error: unknown) => {
    if (address.kind !== 'sentinel' || role !== 'slave') throw error;
    throw new RubricError(
      'offline',
      `The sentinels name ${name}, which is a replica. A failover may be under way.`,
    );
  });
  return intercept(redis, settings);
}

async function openBehindSentinels(plan: Plan<'sentinel'>): Promise<Redis> {
  let redis: Redis | undefined;
  let moves = 0;
  const sentinels = watchSentinels(plan.address, plan.settings.sentinelPassword, plan.route, () => {
    moves++;
    redis?.disconnect(true);
  });
  try {
    while (!redis) {
      const before = moves;
      const opened = await openServer(plan, () => sentinels.primary());
      if (moves === before) redis = opened;
      else opened.disconnect();
    }
    return redis.once('end', sentinels.stop);
  } catch (error) {
    sentinels.stop();
    throw error;
  }
}

/** One plain connection comes first: it tells a cluster from a server, and why either cannot be used. */
async function openServerOrCluster(plan: Plan, endpoints: Endpoint[]): Promise<Client> {
  const { address, settings, route } = plan;
  const attempts = endpoints.map((endpoint) => openServer(plan, () => endpoint));
  const first = await Promise.any(attempts).catch((failures: unknown) => {
    throw (failures as AggregateError).errors[0];
  });
  for (const attempt of attempts)
    attempt.then((other) => other === first || other.disconnect()).catch(() => undefined);

  const info = await first.info('cluster').catch(() => '');
  if (address.kind === 'server' && !info.includes('cluster_enabled:1')) return first;
  first.disconnect();
  if (info.includes('cluster_enabled:0'))
    throw new RubricError('refused', 'That Redis is not part of a cluster. Start its address with redis://.');
  if (address.database !== 0) throw new RubricError('refused', 'On a cluster Rubric uses only database 0.');
  const Connector = connectorFor({
    dial: ({ host = '', port = 0 }, signal) => route.dial({ host, port }, signal),
  });
  return openCluster(endpoints, { ...credentials(plan), Connector }, settings.readOnly);
}

function open({ address, ...rest }: Plan): Promise<Client> {
  if (address.kind === 'socket') return openServer({ address, ...rest }, () => ({ path: address.path }));
  if (address.kind === 'sentinel') return openBehindSentinels({ address, ...rest });
  return openServerOrCluster({ address, ...rest }, address.endpoints);
}

/** Connects or throws. Once connected, the client reconnects by itself until it is disconnected. */
export async function connect(settings: ConnectionSettings): Promise<Client> {
  const address = checkSettings(settings);
  const route = await openRoute(address, settings);
  try {
    const client = await open({ address, settings, route });
    client.once('end', route.close);
    return client;
  } catch (error) {
    route.close();
    throw error;
  }
}
