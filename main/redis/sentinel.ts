import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { batches } from '../../common/batches';
import { RubricError } from '../../common/errors';
import { nameOf, type Address, type Endpoint } from './address';
import { openClient } from './client';
import { connectorFor } from './connector';
import { explainHandshakeFailure } from './diagnosis';
import { STEP_MS, type Route } from './dial';

const POLL_MS = 250;
const RETRY_MS = 1000;
/** The first sentinel to answer may be behind, so the others get this long. */
const GRACE_MS = 100;

/** What one sentinel says. Each failover raises the epoch. */
interface View {
  primary: Endpoint;
  epoch: number;
}

const fields = (flat: unknown) => Object.fromEntries(batches(flat as string[], 2) as [string, string][]);

async function ask(sentinel: Redis, group: string): Promise<View & { peers: Endpoint[] }> {
  const [address, state, peers] = await Promise.all(
    ['get-master-addr-by-name', 'master', 'sentinels'].map((question) =>
      sentinel.call('sentinel', question, group),
    ),
  );
  const [host, port] = address as [string, string];
  return {
    primary: { host, port: Number(port) },
    epoch: Number(fields(state)['config-epoch']),
    peers: (peers as unknown[]).map(fields).map(({ ip = '', port }) => ({ host: ip, port: Number(port) })),
  };
}

function explain(error: Error, whom: string, group: string): RubricError {
  if (error.message.includes('No such master'))
    return new RubricError('refused', `${whom} watches no primary named "${group}". Check the name.`);
  if (/unknown command .sentinel/i.test(error.message))
    return new RubricError('refused', `${whom} is an ordinary Redis. Sentinels usually have port 26379.`);
  if (/^(NOAUTH|WRONGPASS)/.test(error.message))
    return new RubricError(
      'unauthorized',
      `${whom} asks for a password of its own. Give the sentinel password.`,
    );
  return explainHandshakeFailure(error, whom);
}

/**
 * Keeps asking every sentinel, and those that they name, where the primary is. ioredis's own Sentinel client cannot
 * go through a tunnel, believes the first sentinel that answers, and misses a failover that is announced while it is
 * not listening; until it notices, it writes to a server whose data is about to be replaced.
 */
export function watchSentinels(
  address: Extract<Address, { kind: 'sentinel' }>,
  password: string | undefined,
  route: Route,
  onMove: () => void,
) {
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  const views = new Map<string, View | RubricError | undefined>();
  let primary: Endpoint | undefined;
  let settle = () => {};
  const settled = new Promise<void>((resolve) => (settle = resolve));

  function hear(name: string, news: View | RubricError) {
    views.set(name, news);
    const heard = [...views.values()];
    const [latest] = heard
      .filter((view) => !!view && 'epoch' in view)
      .sort((left, right) => right.epoch - left.epoch);
    if (!heard.includes(undefined)) settle();
    if (!latest) return;
    if (!primary) setTimeout(settle, GRACE_MS).unref();
    const moved = primary && nameOf(primary) !== nameOf(latest.primary);
    primary = latest.primary;
    if (moved) onMove();
  }

  async function poll(endpoint: Endpoint) {
    const { signal } = stopped;
    const name = nameOf(endpoint);
    const whom = `The sentinel at ${name}`;
    const options = {
      Connector: connectorFor({ dial: (_, own) => route.dial(endpoint, AbortSignal.any([own, signal])) }),
      username: address.sentinelUser,
      password,
      enableReadyCheck: false,
      retryStrategy: null,
      socketTimeout: STEP_MS,
    };
    const rest = (time: number) => sleep(time, undefined, { signal }).catch(() => undefined);
    let sentinel: Redis | undefined;
    signal.addEventListener('abort', () => sentinel?.disconnect());
    while (!signal.aborted) {
      try {
        sentinel ??= await openClient(options, () => whom);
        const { peers, ...view } = await ask(sentinel, address.group);
        hear(name, view);
        peers.forEach(watch);
        await rest(POLL_MS);
      } catch (error) {
        sentinel?.disconnect();
        sentinel = undefined;
        hear(name, explain(error as Error, whom, address.group));
        await rest(RETRY_MS);
      }
    }
    sentinel?.disconnect();
  }

  function watch(endpoint: Endpoint) {
    if (views.has(nameOf(endpoint))) return;
    views.set(nameOf(endpoint), undefined);
    void poll(endpoint);
  }
  address.endpoints.forEach(watch);

  return {
    /** Throws while no sentinel answers: the last known primary may have been replaced. */
    async primary(): Promise<Endpoint> {
      await settled;
      const heard = [...views.values()];
      if (primary && heard.some((view) => view && 'epoch' in view)) return primary;
      const failures = heard.filter((view) => view instanceof RubricError);
      const telling = failures.find(({ code }) => code !== 'offline');
      throw telling ?? new RubricError('offline', `No sentinel answered. ${failures[0]?.message ?? ''}`);
    },
    stop: () => stopped.abort(),
  };
}
