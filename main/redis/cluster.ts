import { once } from 'node:events';
import { Cluster, type Redis, type RedisOptions } from 'ioredis';
import { RubricError } from '../../common/errors';
import type { Endpoint } from './address';
import { CLIENT_OPTIONS, intercept, reconnectDelay } from './client';
import { STEP_MS } from './dial';

/** `seeds` are asked for the other nodes, at first and whenever all connections are lost. */
export async function openCluster(seeds: Endpoint[], options: RedisOptions, readOnly?: boolean) {
  const cluster = new Cluster(seeds, {
    lazyConnect: true,
    // Otherwise a command whose reply was lost is sent again.
    retryDelayOnFailover: 0,
    clusterRetryStrategy: reconnectDelay,
    // Each refresh opens a connection, which through TLS and a tunnel can take more than the default second.
    slotsRefreshTimeout: STEP_MS,
    slotsRefreshInterval: 5000,
    // Names are resolved where they are dialled, which may be at the far end of a tunnel.
    dnsLookup: (name, resolved) => resolved(null, name),
    redisOptions: { ...CLIENT_OPTIONS, ...options },
  });
  // One option decides two things. A command must wait for a shard whose connection is opening, and fails with
  // that attempt; it must not wait for a cluster that is away.
  Object.defineProperty(cluster.options, 'enableOfflineQueue', { get: () => cluster.status === 'ready' });
  cluster.on('+node', (node: Redis) => intercept(node, { readOnly }));
  // Each of these also fails a command or closes the cluster.
  cluster.on('error', () => undefined);
  // Nodes connect on first use, and the cluster counts as closed only when every one has lost its connection.
  function openNodes() {
    if (cluster.status !== 'ready') return;
    for (const node of cluster.nodes()) if (node.status === 'wait') node.connect().catch(() => undefined);
  }
  cluster.on('ready', openNodes).on('refresh', openNodes);
  let unreachable: Error | undefined;
  cluster.on('node error', (error: Error) => (unreachable ??= error));

  try {
    // When the ready check fails, `connect` never settles.
    await Promise.race([cluster.connect(), once(cluster, 'close')]);
    await Promise.any(cluster.nodes('master').map((shard) => shard.ping()));
    return cluster;
  } catch (cause) {
    cluster.disconnect();
    const problem = unreachable
      ? `A node of the cluster answered, but its shards cannot be used. Each must be reachable at the address that it announces, by a user who may run CLUSTER SLOTS. ${unreachable.message}`
      : 'The cluster is down: some of its slots have no working primary. See CLUSTER INFO on one of its nodes.';
    throw new RubricError('offline', problem, { cause });
  }
}

/** ioredis drops a node whose connection is lost, so its own list can leave out a shard and all its keys. */
export function primariesOf(cluster: Cluster): Redis[] {
  const owners = new Set(cluster.slots.flatMap((nodes) => nodes[0] ?? []));
  const nodes = new Map(
    cluster.nodes().map((node) => [[node.options.host, node.options.port].join(':'), node]),
  );
  return [...owners].map((owner) => {
    const node = nodes.get(owner);
    if (node) return node;
    if (cluster.status === 'ready') cluster.refreshSlotsCache();
    throw new RubricError('offline', 'A shard of the cluster cannot be reached. Try again when it is back.');
  });
}
