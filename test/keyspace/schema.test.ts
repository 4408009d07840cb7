import { randomBytes } from 'node:crypto';
import { Queue, Worker } from 'bullmq';
import { RedisStore } from 'connect-redis';
import { Redis } from 'ioredis';
import { createClient } from 'redis';
import { beforeEach, describe, expect, test } from 'vitest';
import { schemaAsMarkdown } from '../../main/keyspace/schema/markdown';
import type { Schema } from '../../main/keyspace/schema/pattern';
import { scanSchema } from '../../main/keyspace/schema/scan-schema';
import { keyShapes } from '../../main/redis/keys';
import { unattended } from '../../main/task';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { until } from '../support/redis-server';

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const patternOf = (schema: Schema, name: string) =>
  schema.patterns.find(({ pattern }) => pattern.replace(/[{}]/g, '') === name);

describe.each(['standalone', 'cluster'])('on a %s server', (topology) => {
  const fixture = useDatabase(topology);
  beforeEach(() => fixture.allowFindings());
  const scan = (task = unattended) => scanSchema(fixture.database, undefined, task);

  test('a pattern has its count, memory, expiries, largest keys and fields', async () => {
    const { redis } = fixture.database;
    await Promise.all(
      range(200).flatMap((id) => [
        redis.hset(`order:${id}`, { total: id, ...(id % 4 === 0 && { note: 'x'.repeat(id * 100) }) }),
        id < 50 && redis.expire(`order:${id}`, 600),
      ]),
    );
    const sizes = await Promise.all(range(200).map((id) => redis.memory('USAGE', `order:${id}`)));

    const schema = await scan();
    expect(schema).toMatchObject({
      keys: 200,
      complete: true,
      patterns: [{ pattern: 'order:<id>', type: 'hash' }],
    });
    expect(schema.patterns[0]).toMatchObject({
      count: 200,
      expiring: 50,
      lastingBytes: sizes.slice(50).reduce((sum: number, size) => sum + (size ?? 0), 0),
      bytes: sizes.reduce((sum: number, size) => sum + (size ?? 0), 0),
      fields: {
        sampled: 200,
        common: [
          { name: 'total', count: 200 },
          { name: 'note', count: 50 },
        ],
      },
    });
    expect(schema.patterns[0]?.largest[0]?.bytes).toBe(Math.max(...sizes.map(Number)));
  });

  test("Rubric's own keys are described, and a key of another type is set apart", async () => {
    const { redis, keys } = fixture.database;
    await redis.hset(keys.articleHeader('first'), 'content', keys.articleContent('a'));
    await redis.set(keys.articleContent('a'), '<p>Text</p>');
    await redis.rpush(keys.articleContent('b'), 'oops');

    const schema = await scan();
    expect(patternOf(schema, 'article:header:<id>')).toMatchObject({
      description: keyShapes.articleHeader.holds,
      pointsAt: [keys.articleContent('<key>')],
    });
    const bodies = schema.patterns.filter(({ pattern }) => pattern === keys.articleContent('<key>'));
    expect(bodies.map(({ type, description }) => [type, Boolean(description)]).sort()).toEqual([
      ['list', false],
      ['string', true],
    ]);
  });

  test('HyperLogLogs, pointers and binary names of other programs are recognised', async () => {
    const { redis } = fixture.database;
    await redis.pfadd('seen:2026-01-31', 'a');
    await redis.set('latest', 'seen:2026-01-31');
    await redis.set(Buffer.from('\xac\xeduser:7', 'latin1'), 'java');

    const schema = await scan();
    expect(patternOf(schema, 'seen:<date>')?.type).toBe('hyperloglog');
    expect(patternOf(schema, 'latest')?.pointsAt).toEqual(['seen:<date>']);
    expect(patternOf(schema, '<binary>user:<id>')?.count).toBe(1);
  });

  test('a scan that is stopped is marked as partial', async () => {
    await Promise.all(range(5000).map((id) => fixture.database.redis.set(`n:${id}`, id)));
    const stop = new AbortController();
    const schema = await scan({ signal: stop.signal, report: () => stop.abort() });

    expect(schema).toMatchObject({ complete: false, serverKeys: 5000 });
    expect(schema.keys).toBeGreaterThan(0);
    expect(schema.keys).toBeLessThan(5000);
    expect(schemaAsMarkdown(schema)).toContain('Partial');
  });

  test('the command prints a table, JSON or Markdown, also given a cluster node as a plain server', async () => {
    await Promise.all(range(30).map((id) => fixture.database.redis.set(`a|\`b:${id}`, id)));
    const url = fixture.url.replace('redis+cluster', 'redis');

    expect(await rubricJson(['schema'], { url })).toMatchObject({
      keys: 30,
      complete: true,
      patterns: [{ pattern: 'a|`b:<id>', type: 'string', count: 30, bytes: expect.any(Number) }],
    });
    expect((await rubric(['schema'], { url })).stdout).toContain('30 keys in 1 pattern.');
    expect((await rubric(['schema', '--markdown'], { url })).stdout).toContain(
      '| `` a\\|`b:<id> `` | string | 30 |',
    );
  });
});

describe('on keys that real applications wrote', () => {
  const fixture = useDatabase('standalone');

  async function runQueue(name: string) {
    const connection = new Redis(fixture.url, { maxRetriesPerRequest: null });
    const queue = new Queue(name, { connection });
    await queue.addBulk(range(60).map((index) => ({ name: 'work', data: { index } })));
    const worker = new Worker(
      name,
      async (job) => {
        await job.log('started');
        if (job.data.index % 10 === 0) throw new Error('Planned.');
      },
      { connection },
    );
    await until(async () => (await queue.getJobCountByTypes('completed', 'failed')) === 60, 'the jobs');
    await worker.close();
    await queue.add('later', {}, { delay: 600_000 });
    await queue.add('next', {});
    await queue.close();
    connection.disconnect();
  }

  async function patterns() {
    const schema = await scanSchema(fixture.database, undefined, unattended);
    // BullMQ's own timer key comes and goes.
    return schema.patterns.filter(({ pattern }) => !pattern.endsWith(':stalled-check'));
  }
  const ENDINGS = [
    '<id>',
    '<id>:logs',
    'completed',
    'delayed',
    'events',
    'failed',
    'id',
    'marker',
    'meta',
    'wait',
  ];

  test('one BullMQ queue has the patterns that BullMQ names', async () => {
    await runQueue('mail');
    const found = await patterns();
    expect(found.map(({ pattern }) => pattern).sort()).toEqual(
      ENDINGS.map((ending) => `bull:mail:${ending}`),
    );
    expect(found.find(({ pattern }) => pattern === 'bull:mail:failed')?.pointsAt).toEqual(['bull:mail:<id>']);
  });

  test('several queues share their patterns, and connect-redis adds one', async () => {
    await Promise.all(['mail', 'thumbnails', 'web-hooks'].map(runQueue));
    const client = await createClient({ url: fixture.url }).connect();
    const store = new RedisStore({ client });
    // express-session makes its ids of 24 random bytes.
    await Promise.all(
      range(500).map((user) => store.set(randomBytes(24).toString('base64url'), { cookie: {}, user })),
    );
    await client.close();

    const found = await patterns();
    expect(found.map(({ pattern }) => pattern).sort()).toEqual([
      ...ENDINGS.map((ending) => `bull:<name>:${ending}`),
      'sess:<token>',
    ]);
    expect(found.find(({ pattern }) => pattern === 'sess:<token>')).toMatchObject({
      count: 500,
      expiring: 500,
    });
  });
});
