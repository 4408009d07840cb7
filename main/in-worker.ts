import { createRequire } from 'node:module';
import type { Tinypool } from 'tinypool';

/** A thread that has been idle for this long ends, which gives its memory back. */
const IDLE_MS = 20_000;

/**
 * Runs an exported function in a thread of its own, one call at a time. `entry` is one of package.json's `imports`,
 * so it is a built file, also for the tests.
 */
export function inWorker<Work extends (job: never) => unknown>(entry: string, name: string) {
  let pool: Promise<Tinypool> | undefined;

  async function startPool(): Promise<Tinypool> {
    const { Tinypool } = await import('tinypool');
    const filename = createRequire(import.meta.url).resolve(entry);
    return new Tinypool({ filename, name, minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS });
  }

  return async (job: Parameters<Work>[0]) =>
    (await (pool ??= startPool())).run(job) as Promise<Awaited<ReturnType<Work>>>;
}
