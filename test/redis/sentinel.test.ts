import { expect, it } from 'vitest';
import { putArticle, titlesOf } from '../support/articles';
import { rubricJson } from '../support/cli';
import { until } from '../support/redis-server';
import { GROUP, infoOf, killInStep, startSentinels } from '../support/sentinels';
import { expectWorking, failureOf, opened, stopping } from './connecting';

it('follows a failover after the only sentinel that it was given has gone', async () => {
  const { url, nodes, sentinels, failOver } = stopping(await startSentinels());
  expect((await failureOf({ url: `${url}s` })).message).toMatch(/watches no primary named "sites"/);
  const database = await opened({ url: `redis+sentinel://127.0.0.1:${sentinels[0].port}/${GROUP}` });
  await expectWorking(database);

  await killInStep(...nodes);
  await failOver();
  await sentinels[0].stop();
  await until(() => database.redis.ping(), 'the new primary');
  await nodes[1].call('client', 'kill', 'type', 'normal');
  await until(() => putArticle(database, { id: 'after', title: 'After' }), 'a write');
  expect((await titlesOf(database)).sort()).toEqual(['After', 'Long']);
  expect(await rubricJson(['articles'], { url })).toMatchObject({ total: 2 });
});

it('leaves a deposed primary that still takes writes, and outlasts the loss of every sentinel', async () => {
  const { url, nodes, sentinels } = stopping(await startSentinels());
  const { redis } = await opened({ url });
  const serves = (node) => async () => (await redis.info('server')).includes(`tcp_port:${node.port}`);
  // The sentinels can then neither demote the old primary nor close its clients.
  await nodes[0].call('acl', 'setuser', 'default', '-slaveof', '-replicaof');
  await until(() => sentinels[0].call('sentinel', 'failover', GROUP), 'a fit replica');
  await until(serves(nodes[1]), 'the new primary');
  expect(await infoOf(nodes[0], 'role')).toBe('master');

  await Promise.all(sentinels.map((sentinel) => sentinel.stop()));
  expect(await redis.ping()).toBe('PONG');
  const refusals = [];
  redis.on('error', ({ message }) => refusals.push(message));
  await nodes[1].stop();
  await expect.poll(() => refusals.join()).toContain('No sentinel answered');
  await Promise.all([nodes[1], ...sentinels].map((server) => server.start()));
  await expect.poll(serves(nodes[1])).toBe(true);
});
