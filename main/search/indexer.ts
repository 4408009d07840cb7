import { setImmediate as otherWork, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { batches } from '../../common/batches';
import { WordIndex, type Searched } from './word-index';

/** An article to index; `undefined` for one that is gone, and `unchanged` for one that the index has as it is. */
export type Reading<Item> = { item: Item; article: Searched } | 'unchanged' | undefined;

const READ_BATCH = 20;
/** Other work gets a turn at least this often. */
const LONGEST_TURN_MS = 4;
/** How long a search waits for the index, before it makes do with the articles that are in it. */
export const INDEX_PATIENCE_MS = 5000;

/** Keeps a word index up to date in the background, given which articles may have changed and a way to read them. */
export function createIndexer<Item>(read: (ids: string[]) => Promise<Reading<Item>[]>) {
  const index = new WordIndex<Item>();
  const inTurn = pLimit(1);
  /** The last is read first, so that an edit does not wait for the whole site to be indexed. */
  const waiting: string[] = [];
  const stale = new Set<string>();
  let working: Promise<void> | undefined;
  let searchesWaiting = 0;
  let isStopped = false;

  async function updateBatch(ids: string[]): Promise<boolean> {
    const readings = await read(ids);
    let hasChanged = false;
    let turnStart = performance.now();
    for (const [at, id] of ids.entries()) {
      const reading = readings[at];
      if (reading === 'unchanged') continue;
      hasChanged ||= reading !== undefined || index.get(id) !== undefined;
      if (reading) await index.put(id, reading.item, reading.article);
      else index.remove(id);
      if (performance.now() - turnStart < LONGEST_TURN_MS) continue;
      await otherWork();
      turnStart = performance.now();
    }
    await index.tidy();
    return hasChanged;
  }

  function queue(ids: Iterable<string>): void {
    for (const id of ids) {
      waiting.push(id);
      stale.add(id);
    }
  }

  async function work(): Promise<void> {
    while (waiting.length > 0 && !isStopped) {
      const start = performance.now();
      const ids = waiting.splice(-READ_BATCH).filter((id) => stale.delete(id));
      await inTurn(updateBatch, ids).catch((thrown: unknown) => {
        queue(ids);
        throw thrown;
      });
      // While nobody waits for it, the index takes only a quarter of a processor.
      if (searchesWaiting === 0 && waiting.length > 0) await sleep(3 * (performance.now() - start));
    }
  }

  const start = () => (working ??= work().finally(() => (working = undefined)));

  return {
    index,
    /** A failure leaves the articles in the queue, and the next search meets it again. */
    queue(ids: Iterable<string>): void {
      queue(ids);
      if (waiting.length > 0) start().catch(() => undefined);
    },
    isQueued: (id: string) => stale.has(id),
    /** Reads articles ahead of the queue, and says whether the index has changed by it. */
    async update(ids: string[]): Promise<boolean> {
      let hasChanged = false;
      for (const batch of batches(ids, READ_BATCH)) if (await inTurn(updateBatch, batch)) hasChanged = true;
      return hasChanged;
    },
    /** Waits until the queue is empty, and says whether that was in time. */
    catchUp: async (patienceMs = Infinity): Promise<boolean> => {
      const isDone = () => !working && (waiting.length === 0 || isStopped);
      if (isDone()) return true;
      let timer: NodeJS.Timeout | undefined;
      const timeUp = new Promise<'late'>((resolve) => {
        if (patienceMs < Infinity) timer = setTimeout(resolve, patienceMs, 'late');
      });
      searchesWaiting++;
      try {
        while (!isDone()) if ((await Promise.race([start(), timeUp])) === 'late') return false;
        return true;
      } finally {
        searchesWaiting--;
        clearTimeout(timer);
      }
    },
    stop: async (): Promise<void> => {
      isStopped = true;
      await working?.catch(() => undefined);
    },
  };
}
