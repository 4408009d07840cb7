import type { TestServer } from '../test/support/redis-server';
import { withinLimit, type Row } from './suite';

const LONGEST_COMMAND_MS = 25;

/** Runs the work, and reports the longest time for which one of its commands held Redis. */
export async function slowestCommand(
  server: TestServer,
  name: string,
  work: () => Promise<unknown>,
): Promise<Row> {
  await server.call('config', 'set', 'slowlog-log-slower-than', 500);
  await server.call('config', 'set', 'slowlog-max-len', 100_000);
  await server.call('slowlog', 'reset');
  await work();
  const entries = (await server.call('slowlog', 'get', 100_000)) as [
    id: number,
    at: number,
    microseconds: number,
  ][];
  const longest = entries.reduce((most, [, , microseconds]) => Math.max(most, microseconds), 500);
  return withinLimit(`${name}: longest Redis command`, longest / 1000, LONGEST_COMMAND_MS, 'ms');
}
