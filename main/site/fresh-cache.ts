import { LRUCache } from 'lru-cache';
import { toRubricError } from '../failures';
import type { Database } from '../redis/database';
import { unlessSilent } from '../redis/silence';

/** A plain write by another program announces nothing, so no page is trusted for longer than this. */
const FRESH_MS = 750;
/** How long Redis may be silent before a reader gets what was last known, or else an error. */
export const PATIENCE_MS = { withFallback: 200, without: 2500 };

/** Reads something anew. While Redis is away or silent, it falls back on what was last known, if anything is. */
export async function readOrKeep<Value>(
  database: Database,
  last: Value | undefined,
  read: () => Promise<Value>,
): Promise<Value> {
  try {
    return await unlessSilent(database, PATIENCE_MS[last === undefined ? 'without' : 'withFallback'], read);
  } catch (thrown) {
    if (last === undefined || toRubricError(thrown).code !== 'offline') throw thrown;
    return last;
  }
}

interface Entry<Value> {
  value: Value | undefined;
  epoch: number;
  readAt: number;
}

/** Keeps values, and their absence, for a moment and within one epoch. Those who ask at once share one load. */
export function createFreshCache<Value>(
  database: Database,
  mostBytes: number,
  sizeOf: (value: Value) => number,
  isFresh = (_: Value | undefined, readAt: number, now: number) => now - readAt < FRESH_MS,
) {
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
      if (entry?.epoch === epoch && isFresh(entry.value, entry.readAt, readAt)) return entry.value;
      const running = loading.get(key);
      if (running) return running;

      const started: Promise<Value | undefined> = readOrKeep(database, entry?.value, async () => {
        const value = await load(entry?.value);
        if (loading.get(key) !== started) return value;
        if (entry && entry.value === value) Object.assign(entry, { epoch, readAt });
        else entries.set(key, { value, epoch, readAt });
        return value;
      }).finally(() => loading.get(key) === started && loading.delete(key));
      loading.set(key, started);
      return started;
    },
    /** What was last loaded, however old. */
    last: (key: string) => entries.peek(key)?.value,
    /** Makes the next caller load anew. */
    expire(key: string): void {
      const entry = entries.peek(key);
      if (entry) entry.readAt = -Infinity;
      loading.delete(key);
    },
  };
}
