import { startCounter, type CounterOptions } from '../../redis/counter';
import type { Database } from '../../redis/database';
import { repeat } from '../../repeat';
import { defineCountingScript, everyShelf } from './counting-script';
import settleSource from './settle-views.lua?raw';

const settleScript = defineCountingScript<number>(settleSource);

const SETTLE_MS = 100;
const SETTLE_BATCH = 500;

/**
 * Counts views in two steps, each safe to repeat: the counter adds them to one set exactly once, and a script moves
 * them from there to whichever shelf the article is on by then.
 */
export function startViewCounter(database: Database, options: CounterOptions) {
  const { redis, keys } = database;
  const counter = startCounter(database, options);
  const newViews = keys.articleNewViews();
  const call = { keys: [newViews, ...everyShelf(keys, 'views')], args: [SETTLE_BATCH] };
  // It starts as if one view were waiting, because a server that was killed may have left some.
  let counted = 1;
  let settled = 0;

  async function settle() {
    const upTo = counted;
    if (upTo === settled) return;
    await counter.flush();
    while ((await settleScript(redis, call)) === SETTLE_BATCH);
    settled = upTo;
  }
  const settling = repeat(settle, () => SETTLE_MS);

  return {
    /** Returns false while the buffer is full. */
    count(id: string): boolean {
      counted++;
      return counter.count('views', (increments) => increments.addToMember(newViews, id));
    },
    async close() {
      await settling.stop();
      await counter.close();
      // What cannot be moved now is safe in Redis, and the next server moves it.
      await settle().catch(() => undefined);
    },
  };
}
