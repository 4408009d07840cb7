import { LRUCache } from 'lru-cache';

/** A substring keeps the whole text that it was cut from alive. Text that is kept for long is copied first. */
export const detached = (text: string) => Buffer.from(text).toString();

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
  return (text: string): Result => {
    const known = cache.get(text);
    if (known !== undefined) return known;
    const kept = detached(text);
    const result = compute(kept);
    cache.set(kept, result);
    return result;
  };
}
