import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { openDatabase, type Database } from '../../main/redis/database';
import { startCluster, startRedis } from './redis-server';

export interface Fixture {
  url: string;
  database: Database;
}

/**
 * A real server for this test file, emptied and newly connected before each test. It is a three-shard cluster when
 * asked, or when RUBRIC_TEST_TOPOLOGY is `cluster`, so tests name keys through `database.keys`.
 */
export function useDatabase(topology = process.env.RUBRIC_TEST_TOPOLOGY): Fixture {
  const fixture = {} as Fixture;
  let server: { url: string; stop: () => Promise<void> };

  beforeAll(async () => {
    server = await (topology === 'cluster' ? startCluster() : startRedis());
    fixture.url = server.url;
  });
  beforeEach(async () => {
    fixture.database = await openDatabase({ url: server.url });
    await Promise.all(fixture.database.shards().map((shard) => shard.flushall()));
  });
  afterEach(() => fixture.database.close());
  afterAll(() => server.stop());
  return fixture;
}
