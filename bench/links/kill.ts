import { setTimeout as sleep } from 'node:timers/promises';
import { createLink } from '../../main/links/create';
import { readLink } from '../../main/links/link';
import type { Database } from '../../main/redis/database';
import { serveRubric, visit } from '../../test/support/site';
import { withinLimit, type Row, type Run } from '../suite';
import { requestsPerSecond } from '../wrk';

const KILLS = 5;

/** How long before a kill the first click that it lost was answered, in milliseconds. */
async function lostSpan(database: Database, { random }: Run, load?: string): Promise<number> {
  const { code } = await createLink(database, { url: 'https://example.com/' });
  const server = await serveRubric(database.settings.url, ['--trust-proxy', '127.0.0.1']);
  const answered: number[] = [];
  async function click(): Promise<never> {
    for (;;) {
      await visit(`${server.url}/${code}`);
      answered.push(performance.now());
    }
  }
  // Both end in failed requests.
  const clients = Promise.allSettled([click(), load && requestsPerSecond(server.url, load, 1)]);
  await sleep(random.integer(600, 900));
  const killedAt = performance.now();
  await Promise.all([server.stop('SIGKILL'), clients]);
  if (answered.length === 0) throw new Error('No click was answered before the kill.');
  // One client's clicks are saved in order.
  const { visits } = await readLink(database, code);
  return Math.max(0, killedAt - (answered[visits] ?? killedAt));
}

/** `load` is a wrk script that keeps the server busy meanwhile. */
export async function measureKills(database: Database, run: Run, name: string, load?: string): Promise<Row> {
  let longest = 0;
  for (let kill = 0; kill < KILLS; kill++) longest = Math.max(longest, await lostSpan(database, run, load));
  return withinLimit(`Clicks lost to a kill, ${name}: the longest span of ${KILLS}`, longest, 100, 'ms');
}
