/** A substring keeps the whole text that it was cut from alive. Text that is kept for long is copied first. */
const detached = (text: string) => Buffer.from(text).toString();

/** An entry costs about this much memory, however short its text is. */
const ENTRY_CHARACTERS = 64;

/**
 * Remembers the results for recent texts, up to twice `characters` in all. It is asked several times for each line of
 * a log, so it keeps no order of use: when the newer half is full, the older half is dropped.
 */
export function remembered<Result extends object | string>(
  characters: number,
  compute: (text: string) => Result,
) {
  let newer = new Map<string, Result>();
  let older = new Map<string, Result>();
  let size = 0;

  return (text: string): Result => {
    const known = newer.get(text);
    if (known !== undefined) return known;
    if (size > characters) {
      older = newer;
      newer = new Map();
      size = 0;
    }
    const kept = detached(text);
    const result = older.get(text) ?? compute(kept);
    newer.set(kept, result);
    size += text.length + ENTRY_CHARACTERS;
    return result;
  };
}
