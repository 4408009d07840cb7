import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { RubricError } from '../../common/errors';
import { parseAddress, type Address } from './address';
import { onlyReads } from './read-only';

export type Client = Redis | Cluster;

/** All that is needed to reach a server. Plain data, so a worker thread can be handed it. */
export interface ConnectionSettings {
  url: string;
  /** Used where the URL holds none. */
  password?: string;
  readOnly?: boolean;
}

/** The same for any two settings that lead to the same data, whoever signs in. Drafts are filed under it. */
export function serverIdentity({ url }: ConnectionSettings): string {
  const address = parseAddress(url);
  const place =
    address.kind === 'socket'
      ? address.path
      : address.endpoints
          .map(({ host, port }) => `${host.toLowerCase()}:${port}`)
          .sort()
          .join(',');
  return `${place}/${address.kind === 'sentinel' ? `${address.group}/` : ''}${address.database}`;
}

/**
 * By default ioredis queues commands while offline and sends unanswered ones again, so an increment can apply
 * twice. Without that, a rejection means "outcome unknown", and a write that is retried carries an operation id.
 */
const NEVER_RESEND = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
};

const reconnectDelay = (attempt: number) => Math.min(attempt * 100, 1000);

/** Sends the commands of one tick in one write, so `Promise.all` is a pipeline that rejects and spans shards. */
function intercept(node: Redis, readOnly: boolean): void {
  const send = node.sendCommand.bind(node);
  node.sendCommand = (command, pipeline) => {
    if (readOnly && !onlyReads(command)) {
      command.reject(new RubricError('refused', 'This connection is read-only, so nothing was changed.'));
      return command.promise;
    }
    const { stream } = node;
    if (node.status === 'ready' && !stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return send(command, pipeline);
  };
}

function createClient(address: Address, settings: ConnectionSettings): Client {
  const readOnly = settings.readOnly ?? false;
  const options = {
    ...NEVER_RESEND,
    username: address.username,
    password: address.password ?? settings.password,
    tls: address.tls ? {} : undefined,
    connectionName: 'rubric',
    protocol: 2,
    connectTimeout: 5000,
    socketTimeout: 30_000,
    // ioredis waits this long even for a socket that has closed already, which would hold up a command's exit.
    disconnectTimeout: 10,
    maxLoadingRetryTime: 200,
  } satisfies RedisOptions;

  if (address.kind === 'cluster') {
    const cluster = new Cluster(address.endpoints, {
      lazyConnect: true,
      enableOfflineQueue: false,
      retryDelayOnFailover: 0,
      slotsRefreshInterval: 2000,
      clusterRetryStrategy: reconnectDelay,
      // A shard's connection opens on first use, so it must hold commands until then.
      redisOptions: { ...options, enableOfflineQueue: true } as RedisOptions,
    });
    return cluster.on('+node', (node: Redis) => intercept(node, readOnly));
  }
  const place =
    address.kind === 'socket'
      ? { path: address.path }
      : address.kind === 'sentinel'
        ? { sentinels: address.endpoints, name: address.group, sentinelRetryStrategy: () => null }
        : address.endpoints[0];
  const redis = new Redis({
    ...options,
    ...place,
    db: address.database,
    lazyConnect: true,
    retryStrategy: reconnectDelay,
  });
  intercept(redis, readOnly);
  return redis;
}

async function open(address: Address, settings: ConnectionSettings): Promise<Client> {
  const client = createClient(address, settings);
  // The real cause comes as an event, as does a refused SELECT, after which ioredis would carry on in database 0.
  let failure: Error | undefined;
  client.on('error', (error: Error) => (failure ??= error));
  await client.connect().catch((error: unknown) => (failure ??= error as Error));
  // A cluster rejects commands for a shard whose connection is still opening, so each is opened now.
  if (!failure && client instanceof Cluster)
    await Promise.allSettled(client.nodes('master').map((shard) => shard.ping()));
  if (!failure) return client;
  client.disconnect();
  throw new RubricError('offline', `Could not connect to ${address.shown}: ${failure.message}`, {
    cause: failure,
  });
}

/** Connects or throws. Once connected, the client reconnects by itself until it is disconnected. */
export async function connect(settings: ConnectionSettings): Promise<Client> {
  const address = parseAddress(settings.url);
  const client = await open(address, settings);
  if (address.kind !== 'server') return client;

  const cluster = await client.info('cluster').catch(() => '');
  if (!cluster.includes('cluster_enabled:1')) return client;
  client.disconnect();
  return open({ ...address, kind: 'cluster' }, settings);
}
