import { startLossyProxy } from '../support/lossy-proxy';
import { DURABLE, freePort, startCluster, startRedis, until } from '../support/redis-server';
import { infoOf, killInStep, startSentinels, untilReplicating } from '../support/sentinels';

/** A durable server that announces a proxy's port as its own, so that every client finds the proxy. */
async function startBehindProxy(args: string[] = []) {
  const port = await freePort();
  const announced = ['--cluster-announce-port', String(port), '--replica-announce-port', String(port)];
  const server = await startRedis([...DURABLE, ...announced, '--repl-diskless-sync-delay', '0', ...args]);
  const proxy = await startLossyProxy(server.port, port);
  return { ...server, proxy, announcedPort: port };
}

async function single() {
  const node = await startBehindProxy();
  return { url: node.proxy.url, nodes: [node], faults: {} };
}

async function sentinel() {
  const { url, nodes, sentinels, failOver } = await startSentinels([], async (args) => {
    const node = await startBehindProxy(args);
    return { ...node, port: node.announcedPort };
  });
  async function crashAndFailOver() {
    const [primary, replica] = nodes;
    await killInStep(primary, replica);
    await failOver();
    await primary.start();
    await primary.call('replicaof', '127.0.0.1', replica.port);
  }
  return { url, nodes, others: sentinels, faults: { crashAndFailOver } };
}

const idOf = (node) => node.call('cluster', 'myid');

async function cluster(random) {
  const settings = ['--cluster-node-timeout', '30000'];
  const { nodes: primaries } = await startCluster(settings, startBehindProxy);
  const replica = await startBehindProxy(['--cluster-enabled', 'yes', ...settings]);
  const nodes = [...primaries, replica];
  const deposed = random.pick(primaries);
  for (const primary of primaries) await replica.call('cluster', 'meet', '127.0.0.1', primary.port);
  await until(async () => replica.call('cluster', 'replicate', await idOf(deposed)), 'the replica to join');
  await untilReplicating(replica);

  async function ownerOf(slot, asked) {
    const ranges = await asked.call('cluster', 'slots');
    const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last);
    return nodes.find(({ announcedPort }) => announcedPort === port);
  }
  const owners = async (node) =>
    JSON.stringify((await node.call('cluster', 'slots')).map(([first, , [, port]]) => [first, port]).sort());
  const untilAgreed = () =>
    until(async () => new Set(await Promise.all(nodes.map(owners))).size === 1, 'the nodes to agree');

  await untilAgreed();
  await until(async () => (await replica.call('cluster', 'info')).includes('state:ok'), 'the replica');

  async function failOver() {
    if (random.next() < 0.5) {
      await killInStep(deposed, replica);
      await replica.call('cluster', 'failover', 'takeover');
      await deposed.start();
    } else {
      await untilReplicating(replica);
      await replica.call('cluster', 'failover');
    }
    await until(async () => (await infoOf(deposed, 'role')) === 'slave', 'the failover');
    primaries[primaries.indexOf(deposed)] = replica;
    await untilAgreed();
  }

  /** As `redis-cli --cluster reshard` does, for the slots that the workload writes to. */
  async function reshard(workloads) {
    for (const key of workloads.flatMap(({ hotKeys }) => hotKeys)) {
      const slot = await replica.call('cluster', 'keyslot', key);
      const source = await ownerOf(slot, primaries[0]);
      const target = random.pick(primaries.filter((node) => node !== source));
      await target.call('cluster', 'setslot', slot, 'importing', await idOf(source));
      await source.call('cluster', 'setslot', slot, 'migrating', await idOf(target));
      for (let keys; (keys = await source.call('cluster', 'getkeysinslot', slot, 10)).length > 0;)
        await source.call('migrate', '127.0.0.1', target.port, '', 0, 10_000, 'keys', ...keys);
      for (const node of new Set([target, source, ...primaries]))
        await node.call('cluster', 'setslot', slot, 'node', await idOf(target));
      await untilAgreed();
    }
  }
  const seeds = nodes.map(({ announcedPort }) => `127.0.0.1:${announcedPort}`);
  return { url: `redis+cluster://${seeds.join(',')}`, nodes, faults: { failOver, reshard } };
}

/** Each gives its URL, its servers, and the faults that only it can have. */
export const DEPLOYMENTS = { single, sentinel, cluster };
