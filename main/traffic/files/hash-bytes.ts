/** The two halves of the latest hash. Returning them in an object would cost more than hashing a short text. */
export const lastHash = new Int32Array(2);

function spread(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * A quick hash of 64 bits, which it leaves in `lastHash`. Stored fingerprints are made of it, so it must never
 * change. The second half hashes each state of the first, so a difference that cancels in one stays in the other.
 */
export function hashBytes(view: DataView, start: number, end: number): void {
  let first = end - start;
  let second = 0x27d4eb2f;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    first = Math.imul(first ^ view.getInt32(at, true), 0x9e3779b1);
    first ^= first >>> 15;
    second = Math.imul((second << 13) | (second >>> 19), 0x85ebca77) ^ first;
  }
  let rest = 0;
  for (; at < end; at++) rest = (rest << 8) | view.getUint8(at);
  first = spread(first ^ rest);
  second = spread(second ^ first);
  lastHash[0] = second;
  lastHash[1] = spread(first ^ second);
}
