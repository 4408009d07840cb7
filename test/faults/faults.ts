import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/redis-server';
import { infoOf } from '../support/sentinels';

/** What can befall any deployment. Each mends what it broke before it returns. */
export function commonFaults(nodes, random) {
  async function primaries() {
    const roles = await Promise.all(nodes.map((node) => infoOf(node, 'role')));
    return nodes.filter((_, at) => roles[at] === 'master');
  }
  const onEach = async (...command) => Promise.all((await primaries()).map((node) => node.call(...command)));
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  return {
    async killAndRestart() {
      const node = random.pick(await primaries());
      await node.stop('SIGKILL');
      await sleep(random.integer(0, 800));
      await node.start();
      // A cluster's node refuses everything for its first two seconds.
      await until(
        async () => !String(await node.call('cluster', 'info').catch(String)).includes('state:fail'),
        'the node',
      );
    },

    /** Each workload loses the replies to two of its writes, which Redis has carried out, and one write itself. */
    async dropReplies(workloads) {
      const cuts = () => sum(nodes.map(({ proxy }) => proxy.cuts()));
      for (const losing of ['reply', 'request', 'reply']) {
        for (const { writes } of workloads) {
          const before = cuts();
          for (const { proxy } of nodes) proxy.cut(0, losing, ['evalsha', writes]);
          await until(() => cuts() > before, `a script that writes ${writes}`);
        }
      }
      for (const { proxy } of nodes) proxy.mend();
    },

    async flushScripts() {
      for (let round = 0; round < 5; round++) {
        await onEach('script', 'flush');
        await sleep(random.integer(20, 150));
      }
    },

    /** First right at the limit, where some writes pass and some do not, and then far beyond it. */
    async fillMemory() {
      const refusals = async () =>
        sum(
          (await onEach('info', 'errorstats')).map((text) =>
            sum([...text.matchAll(/(?:OOM|_ERR):count=(\d+)/g)].map(([, count]) => +count)),
          ),
        );
      const before = await refusals();
      for (const node of await primaries())
        await node.call('config', 'set', 'maxmemory', await infoOf(node, 'used_memory'));
      await sleep(500);
      await onEach('config', 'set', 'maxmemory', 1);
      await until(async () => (await refusals()) > before + 10, 'writes to be refused');
      await sleep(random.integer(200, 800));
      await onEach('config', 'set', 'maxmemory', 0);
    },
  };
}
