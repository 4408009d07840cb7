import { LRUCache } from 'lru-cache';

/** A substring keeps the whole text that it was cut from alive. Text that is kept for long is copied first. */
const detached = (text: string) => Buffer.from(text).toString();

/** Remembers the results for the most recent texts, up to `characters` of text in all. */
export function remembered<Result extends object | string>(
  characters: number,
  compute: (text: string) => Result,
) {
  const cache = new LRUCache<string, Result>({
    maxSize: characters,
    // An entry costs memory however short its text is.
    sizeCalculation: (_, text) => text.length + 64,
  });
  // Even a lookup reads the whole text, and the same one is often asked for twice in a row.
  let lastText: string | undefined;
  let lastResult: Result | undefined;
  return (text: string): Result => {
    let result = text === lastText ? lastResult : cache.get(text);
    if (result === undefined) {
      const kept = detached(text);
      cache.set(kept, (result = compute(kept)));
    }
    lastText = text;
    return (lastResult = result);
  };
}
