import { expect, it } from 'vitest';
import { countKeys } from '../../main/redis/scan';
import { rubricJson } from '../support/cli';
import { asLog, logLine } from '../support/log-lines';
import { DURABLE, freePort, startCluster, startRedis, until } from '../support/redis-server';
import { scratchFile, scratchFolder } from '../support/scratch';
import { expectWorking, failureOf, opened, stopping } from './connecting';

it('takes a site from one server by backup, and spreads its links over the shards', async () => {
  const [single, cluster] = [await startRedis(), await startCluster()].map(stopping);
  const file = `${scratchFolder()}/site.jsonl.gz`;
  await rubricJson(['sample'], single);
  const ingest = ['ingest', scratchFile('access.log', asLog([logLine('/')])), '--site', 'site'];
  await rubricJson(ingest, single);
  await rubricJson(['backup', file], single);
  await rubricJson(['restore', file], cluster);
  expect(await rubricJson(ingest, cluster)).toMatchObject({ lines: 1, accepted: 0 });
  for (const args of [
    ['articles', '--sort', 'likes'],
    ['links', 'list'],
    ['links', 'stats', 'news'],
    ['check'],
  ]) {
    const [{ total, items, visits, findings }, moved] = await Promise.all(
      [single, cluster].map((server) => rubricJson(args, server)),
    );
    expect(moved).toMatchObject(JSON.parse(JSON.stringify({ total, items, visits, findings })));
  }
  for (const node of cluster.nodes) expect(await node.call('keys', 'short:*:visits')).not.toEqual([]);
});

it('is found from any one node, and explains what cannot work', async () => {
  const { nodes } = stopping(await startCluster());
  await expectWorking(await opened(nodes[1]));
  const database = await opened({
    url: `redis+cluster://127.0.0.1:${await freePort()},127.0.0.1:${nodes[2].port}`,
  });
  expect(database.shards()).toHaveLength(3);
  expect((await failureOf({ url: `${nodes[0].url}/1` })).message).toMatch(
    /only database 0|no database of that number/,
  );

  const unformed = stopping(await startRedis(['--cluster-enabled', 'yes']));
  expect((await failureOf(unformed)).message).toMatch(/cluster is down/);
  const announced = [
    '--cluster-announce-ip',
    '127.0.0.1',
    '--cluster-announce-port',
    String(await freePort()),
  ];
  const hidden = stopping(await startRedis(['--cluster-enabled', 'yes', ...announced]));
  await hidden.call('cluster', 'addslots', ...Array(16_384).keys());
  await until(async () => (await hidden.call('cluster', 'info')).includes('state:ok'), 'the cluster');
  expect((await failureOf(hidden)).message).toMatch(/address that it announces.*Nothing is listening/);
});

it('waits for a shard whose connection is opening, and never counts without one', async () => {
  const cluster = stopping(await startCluster(DURABLE));
  const database = await opened(cluster);
  const names = Array.from({ length: 60 }, (_, at) => `key ${at}`);
  await Promise.all(names.map((name) => database.redis.set(name, name)));

  for (const shard of database.shards().slice(1)) {
    shard.disconnect();
    await new Promise((resolve) => shard.once('end', resolve));
  }
  expect(await Promise.all(names.map((name) => database.redis.get(name)))).toEqual(names);

  await cluster.nodes[1].stop('SIGKILL');
  for (let attempt = 0; attempt < 20; attempt++) await expect(countKeys(database)).rejects.toThrow();
  await cluster.stop();
  await expect.poll(() => database.redis.status).not.toBe('ready');
  await expect(database.redis.incr('late')).rejects.toThrow();
  await Promise.all(cluster.nodes.map((node) => node.start()));
  await expect.poll(() => countKeys(database)).toBe(60);
});
