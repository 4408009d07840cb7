import type { Database } from '../../redis/database';

/**
 * A list in steps, while it may be pushed to and popped from. Its indexes shift as the head changes, so each step finds
 * its place by the last item of the step before. An item that is there throughout is not missed.
 */
export async function* readList({ redis }: Database, key: Buffer, count: number): AsyncGenerator<Buffer[]> {
  let start = 0;
  let first: Buffer | undefined;
  let last: Buffer | undefined;
  for (;;) {
    const items = await redis.lrangeBuffer(key, start, start + count);
    const anchor = last;
    const seen = anchor ? items.findIndex((item) => item.equals(anchor)) + 1 : 0;
    if (anchor && first && seen === 0) {
      const position = await redis.lpos(key, anchor);
      // While the first item is there and the last is not, the list has shrunk from its tail, past what was unread.
      if (position === null && (await redis.lpos(key, first)) !== null) return;
      if (position === null) first = last = undefined;
      // The list may shift again before the next step, which therefore has the last item in its middle.
      start = Math.max((position ?? 0) - Math.floor(count / 2), 0);
      continue;
    }
    if (seen < items.length) yield items.slice(seen);
    if (items.length <= count) return;
    first ??= items[0];
    last = items.at(-1);
    start += count;
  }
}
