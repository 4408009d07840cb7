/** A load this quick is waited for. A slower one runs in the background while the old value serves. */
const WORTH_WAITING_MS = 50;
/** Slow loads take at most about one part in this many of the time. */
const REST_FACTOR = 20;

/** A value that only a scan can find, because other programs write the keys behind it. */
export interface Snapshot<Value> {
  /** Current for a small database, and a little behind other writers for a large one. */
  recent: () => Promise<Value>;
  /** For callers whom anyone on the network can drive: even a quick load then serves for a while. */
  rested: () => Promise<Value>;
  /** Makes the next caller wait for a load that starts after this call. */
  discard: () => void;
  /** Applies a change of our own at once, also to a load that is under way. */
  amend: (change: (value: Value) => void) => void;
}

export function createSnapshot<Value>(load: () => Promise<Value>): Snapshot<Value> {
  let held: { value: Value; loadedAt: number; cost: number } | undefined;
  let loading: { result: Promise<Value>; changes: ((value: Value) => void)[] } | undefined;

  function reload(): Promise<Value> {
    if (loading) return loading.result;
    const started = performance.now();
    const changes: ((value: Value) => void)[] = [];
    const isWanted = () => loading?.changes === changes;
    const result = load()
      .then((value) => {
        for (const change of changes) change(value);
        if (isWanted()) held = { value, loadedAt: performance.now(), cost: performance.now() - started };
        return value;
      })
      .finally(() => {
        if (isWanted()) loading = undefined;
      });
    loading = { result, changes };
    return result;
  }

  async function read(quickLoadsRest: boolean): Promise<Value> {
    if (!held) return reload();
    const stale = performance.now() - held.loadedAt > held.cost * REST_FACTOR;
    if (held.cost < WORTH_WAITING_MS && (stale || !quickLoadsRest)) return reload();
    // If this fails, the caller's own next command meets the same outage.
    if (stale) reload().catch(() => undefined);
    return held.value;
  }

  return {
    recent: () => read(false),
    rested: () => read(true),
    discard() {
      held = loading = undefined;
    },
    amend(change) {
      if (held) change(held.value);
      loading?.changes.push(change);
    },
  };
}
