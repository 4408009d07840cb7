import { setTimeout as sleep } from 'node:timers/promises';
import { toRubricError } from '../failures';
import { perDatabase, type Database } from '../redis/database';

/** An answer that takes this long prompts a PING, and a PING that takes this long means silence. */
const PATIENCE_MS = 750;
const SILENT = Symbol('silent');

/** A network that drops packets closes no connection, so it takes the client half a minute to notice. */
const lines = perDatabase(() => ({ silent: false }));

async function watchForSilence(database: Database, signal: AbortSignal): Promise<typeof SILENT> {
  for (;;) {
    await sleep(PATIENCE_MS, undefined, { signal });
    const pong = database.redis.ping().catch(() => 'closed');
    if (await Promise.race([pong, sleep(PATIENCE_MS, undefined, { signal })])) continue;
    lines(database).silent = true;
    void pong.then(() => (lines(database).silent = false));
    return SILENT;
  }
}

/** Asks the server while there is one, and the local copy when there is none, or it goes away or falls silent. */
export const asking =
  (connected: () => Database | undefined) =>
  async <Answer>(
    remote: (database: Database) => Promise<Answer>,
    local: () => Promise<Answer>,
  ): Promise<Answer> => {
    const database = connected();
    if (!database || lines(database).silent) return local();
    const answered = new AbortController();
    try {
      const answer = await Promise.race([remote(database), watchForSilence(database, answered.signal)]);
      if (answer !== SILENT) return answer;
    } catch (thrown) {
      if (toRubricError(thrown).code !== 'offline') throw thrown;
    } finally {
      answered.abort();
    }
    return local();
  };
