import { startRedis, until, type TestServer } from './redis-server';
import { scratchFile } from './scratch';

export const GROUP = 'site';

export const infoOf = async (server: TestServer, field: string) =>
  new RegExp(`^${field}:(.*)$`, 'm').exec(String(await server.call('info')))?.[1];

export const untilReplicating = (replica: TestServer) =>
  until(async () => (await infoOf(replica, 'master_link_status')) === 'up', 'the replica to catch up');

/** Kills a primary whose replica has every write that was acknowledged, so that the failover may lose none. */
export async function killInStep(primary: TestServer, replica: TestServer): Promise<void> {
  await untilReplicating(replica);
  await primary.call('client', 'pause', 60_000, 'write');
  const offset = Number(await infoOf(primary, 'master_repl_offset'));
  await until(async () => Number(await infoOf(replica, 'slave_repl_offset')) >= offset, 'the last writes');
  await primary.stop('SIGKILL');
}

/** A primary, its replica and three sentinels. They fail over only in `failOver`, however busy the machine is. */
export async function startSentinels(args: string[] = [], start = startRedis) {
  const settings = ['--repl-diskless-sync-delay', '0', ...args];
  const [primary, replica] = [await start(settings), await start(settings)];
  await replica.call('replicaof', '127.0.0.1', primary.port);
  await untilReplicating(replica);

  const config = `sentinel monitor ${GROUP} 127.0.0.1 ${primary.port} 2\nsentinel failover-timeout ${GROUP} 2000\n`;
  const sentinels: TestServer[] = [];
  while (sentinels.length < 3)
    sentinels.push(await startRedis(['--sentinel'], scratchFile('sentinel.conf', config)));
  const askAll = (question: string, ...rest: (string | number)[]) =>
    Promise.all(sentinels.map((sentinel) => sentinel.call('sentinel', question, GROUP, ...rest))) as Promise<
      unknown[][]
    >;
  await until(
    async () => (await askAll('sentinels')).every(({ length }) => length === 2),
    'the sentinels to meet',
  );
  await until(
    async () => (await askAll('replicas')).every(({ length }) => length === 1),
    'the replica to be found',
  );

  return {
    url: `redis+sentinel://${sentinels.map(({ port }) => `127.0.0.1:${port}`).join(',')}/${GROUP}`,
    nodes: [primary, replica] as const,
    sentinels,
    /** Has the sentinels notice that the primary is gone, and waits for their election. */
    async failOver() {
      await askAll('set', 'down-after-milliseconds', 1000);
      const promoted = async () =>
        (await askAll('get-master-addr-by-name')).every(([, port]) => Number(port) === replica.port);
      await until(promoted, 'the failover', 60_000);
      await askAll('set', 'down-after-milliseconds', 30_000);
    },
    stop: async () =>
      void (await Promise.all([...sentinels, primary, replica].map((server) => server.stop()))),
  };
}
