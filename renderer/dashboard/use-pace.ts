import { useRef } from 'react';

const FASTEST_MS = 700;
/** Redis also serves the site, so a screen that is left open takes at most a tenth of its time. */
const REST_FACTOR = 9;

/** A `refetchInterval`. A query that failed without data is left alone: each new try would blank its message. */
export const poll = ({ state }: { state: { data: unknown } }) => state.data !== undefined && FASTEST_MS;

/** Keeps a costly query live: `timed` goes around its function, and `refetchInterval` among its options. */
export function usePace() {
  const took = useRef(0);
  return {
    refetchInterval: (query: Parameters<typeof poll>[0]) =>
      poll(query) && Math.max(FASTEST_MS, REST_FACTOR * took.current),
    timed: async <Data>(read: Promise<Data>): Promise<Data> => {
      const started = performance.now();
      const data = await read;
      // One slow answer, as on a busy machine, does not slow the next ones down.
      took.current = Math.min(performance.now() - started, 2 * took.current + 20);
      return data;
    },
  };
}
