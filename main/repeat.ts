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
  let running = Promise.resolve();
  let queued = false;

  async function run() {
    queued = false;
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
  function wake() {
    if (!queued) running = running.then(run);
    queued = true;
    return running;
  }

  rest(0);
  return {
    wake,
    async stop() {
      stopping.abort();
      await running;
      clearTimeout(timer);
    },
  };
}
