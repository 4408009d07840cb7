import { LRUCache } from 'lru-cache';

/** A substring keeps the whole text that it was cut from alive. Text that is kept for long is copied first. */
const detached = (text: string) => Buffer.from(text).toString();

interface Remembered<Result> {
  text: string;
  result: Result;
}

const SLOTS = 4096;

/** Texts of one kind, such as agents, mostly differ in their length or near their end. */
function slotOf(text: string): number {
  let slot = text.length;
  for (let at = Math.max(0, text.length - 30); at < text.length; at++)
    slot = (slot * 31 + text.charCodeAt(at)) | 0;
  return slot & (SLOTS - 1);
}

/** Remembers the results for the most recent texts, up to `characters` of text in all. */
export function remembered<Result extends object | string>(
  characters: number,
  compute: (text: string) => Result,
) {
  const cache = new LRUCache<string, Remembered<Result>>({
    maxSize: characters,
    // An entry costs memory however short its text is.
    sizeCalculation: (_, text) => text.length + 64,
  });
  // V8 hashes a whole text to look it up. A few of its characters mostly find it sooner, in this table.
  const recent = new Array<Remembered<Result> | undefined>(SLOTS).fill(undefined);
  function find(text: string): Remembered<Result> {
    const slot = slotOf(text);
    let known = recent[slot];
    if (known?.text === text) return known;
    known = cache.get(text);
    if (!known) {
      const kept = detached(text);
      cache.set(kept, (known = { text: kept, result: compute(kept) }));
    }
    return (recent[slot] = known);
  }

  // The very same text is often asked about twice in a row.
  let lastText: string | undefined;
  let last: Remembered<Result> | undefined;
  return (text: string): Result => {
    if (!last || text !== lastText) last = find(text);
    lastText = text;
    return last.result;
  };
}
