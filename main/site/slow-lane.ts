import { setTimeout as sleep } from 'node:timers/promises';
import { RubricError } from '../../common/errors';

const MOST_WAITING = 64;
/** Work that is quicker than this earns no rest. */
const CHEAP_MS = 5;

/**
 * Runs costly reads one at a time, and rests after each for as long as it took. So however many visitors ask for
 * them, the other pages keep half of the server and of Redis.
 */
export function createSlowLane() {
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = 0;

  return async <Result>(work: () => Promise<Result>): Promise<Result> => {
    if (waiting >= MOST_WAITING)
      throw new RubricError('rate-limited', 'The site is busy. Try again in a moment.');
    waiting++;
    let start = 0;
    const result = queue.then(() => {
      start = performance.now();
      return work();
    });
    queue = Promise.allSettled([result]).then(async () => {
      waiting--;
      const tookMs = performance.now() - start;
      if (tookMs > CHEAP_MS) await sleep(tookMs, undefined, { ref: false });
    });
    return result;
  };
}
