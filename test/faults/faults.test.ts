import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { seededRandom } from '../../common/seeded-random';
import { openDatabase } from '../../main/redis/database';
import { countKeys } from '../../main/redis/scan';
import { rubricJson } from '../support/cli';
import { until } from '../support/redis-server';
import { DEPLOYMENTS } from './deployments';
import { commonFaults } from './faults';
import { WORKLOADS } from './workloads';

/** RUBRIC_TEST_SEEDS is one seed, or a range such as 1-20. Any three in a row cover each kind of deployment. */
const [first, last = first] = (process.env.RUBRIC_TEST_SEEDS ?? '1-3').split('-').map(Number);
const runs = Array.from({ length: last - first + 1 }, (_, at) => first + at).map((seed) => ({
  seed,
  kind: Object.keys(DEPLOYMENTS)[seed % 3],
}));

it.each(runs)(
  'nothing is lost or counted twice: seed $seed, $kind',
  { timeout: 240_000 },
  async ({ seed, kind }) => {
    const random = seededRandom(seed);
    const { url, nodes, others = [], faults } = await DEPLOYMENTS[kind](random);
    onTestFinished(async () => {
      await Promise.all([...others, ...nodes].map((server) => server.stop('SIGKILL')));
      await Promise.all(nodes.map(({ proxy }) => proxy.close()));
    });
    const database = await openDatabase({ url });
    onTestFinished(database.close);
    const workloads = await Promise.all(
      WORKLOADS.map((start, at) => start({ url, database, random: seededRandom(seed * 100 + at) })),
    );
    const schedule = Object.values({ ...commonFaults(nodes, random), ...faults })
      .map((fault) => ({ fault, place: random.next() }))
      .sort((left, right) => left.place - right.place);

    let running = true;
    async function work({ step }) {
      while (running) await Promise.all([step(), sleep(40)]);
    }
    async function inflict() {
      for (const { fault } of schedule) {
        await sleep(random.integer(200, 700));
        await fault(workloads);
      }
      await sleep(500);
    }
    await Promise.all(
      [inflict(), ...workloads.map(work)].map((part) => part.finally(() => (running = false))),
    );

    await until(() => countKeys(database), 'the connection');
    await Promise.all(workloads.map(({ verify }) => verify()));
    expect(await rubricJson(['check'], { url })).toMatchObject({ findings: [] });
  },
);
