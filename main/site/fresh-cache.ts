import { LRUCache } from 'lru-cache';
import { toRubricError } from '../failures';

/** A plain write by another program announces nothing, so no page is trusted for longer than this. */
const FRESH_MS = 750;

/** A `catch` handler that falls back on what was last known, if Redis is away and there is any. */
export const unlessOffline =
  <Value>(last: Value | undefined) =>
  (thrown: unknown): Value => {
    if (last === undefined || toRubricError(thrown).code !== 'offline') throw thrown;
    return last;
  };

interface Entry<Value> {
  value: Value | undefined;
  epoch: number;
  readAt: number;
}

/** Keeps values, and their absence, for a moment and within one epoch. Those who ask at once share one load. */
export function createFreshCache<Value>(mostBytes: number, sizeOf: (value: Value) => number) {
  const entries = new LRUCache<string, Entry<Value>>({
    maxSize: mostBytes,
    sizeCalculation: ({ value }, key) => 1000 + key.length + (value === undefined ? 0 : sizeOf(value)),
  });
  const loading = new Map<string, Promise<Value | undefined>>();

  return {
    /** `load` gets the value that has gone stale, and may hand it back. */
    get(
      key: string,
      epoch: number,
      load: (stale: Value | undefined) => Promise<Value | undefined>,
    ): Value | undefined | Promise<Value | undefined> {
      const entry = entries.get(key);
      const readAt = performance.now();
      if (entry?.epoch === epoch && readAt - entry.readAt < FRESH_MS) return entry.value;
      const running = loading.get(key);
      if (running) return running;

      const finish = () => loading.get(key) === started && loading.delete(key);
      const started: Promise<Value | undefined> = load(entry?.value).then(
        (value) => {
          if (!finish()) return value;
          if (entry && entry.value === value) Object.assign(entry, { epoch, readAt });
          else entries.set(key, { value, epoch, readAt });
          return value;
        },
        (thrown: unknown) => {
          finish();
          return unlessOffline(entry?.value)(thrown);
        },
      );
      loading.set(key, started);
      return started;
    },
    forget(key: string): void {
      entries.delete(key);
      loading.delete(key);
    },
  };
}
