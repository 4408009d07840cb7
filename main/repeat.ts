import pLimit from 'p-limit';
import { toRubricError } from './failures';

export interface Repeating {
  /** Runs the work now, or once more straight after the run that is under way. Resolves when that has ended. */
  wake: () => Promise<void>;
  stop: () => Promise<void>;
}

/** Runs work one run at a time, resting between runs for as long as `restMs` says, given how long a run took. */
export function repeat(
  work: (signal: AbortSignal) => Promise<void>,
  restMs: (tookMs: number) => number,
): Repeating {
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const inTurn = pLimit(1);
  /** The run that is asked for and has not begun. */
  let next: Promise<void> | undefined;

  async function run() {
    next = undefined;
    clearTimeout(timer);
    if (stopping.signal.aborted) return;
    const start = performance.now();
    // A run that fails for want of a server is simply followed by the next. Only a bug is worth telling.
    await work(stopping.signal).catch((thrown: unknown) => {
      if (toRubricError(thrown).code === 'internal')
        console.error(thrown instanceof Error ? thrown.stack : thrown);
    });
    rest(performance.now() - start);
  }
  function rest(tookMs: number) {
    timer = setTimeout(() => void wake(), restMs(tookMs)).unref();
  }
  const wake = () => (next ??= inTurn(run));

  rest(0);
  return {
    wake,
    async stop() {
      stopping.abort();
      await inTurn(() => clearTimeout(timer));
    },
  };
}
