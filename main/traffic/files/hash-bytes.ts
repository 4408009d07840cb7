/** The two halves of the latest hash. Returning them in an object would cost more than hashing a short text. */
export const lastHash = new Int32Array(2);

function spread(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

function stir(state: number, word: number, factor: number): number {
  const product = Math.imul(state ^ word, factor);
  return product ^ (product >>> 15);
}

/**
 * A quick hash of 64 bits, which it leaves in `lastHash`. Stored fingerprints are made of it, so it must never
 * change. Two lanes take the words in turn, and a third hashes each of their states, so a difference that cancels
 * in one lane stays in that.
 */
export function hashBytes(view: DataView, start: number, end: number): void {
  let even = end - start;
  let odd = 0x165667b1;
  let history = 0x27d4eb2f;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    even = stir(even, view.getInt32(at, true), 0x9e3779b1 | 0);
    odd = stir(odd, view.getInt32(at + 4, true), 0xc2b2ae3d | 0);
    history = Math.imul((history << 13) | (history >>> 19), 0x85ebca77 | 0) ^ ((even + odd) | 0);
  }
  if (at + 4 <= end) {
    even = stir(even, view.getInt32(at, true), 0x9e3779b1 | 0);
    at += 4;
  }
  let rest = 0;
  for (; at < end; at++) rest = (rest << 8) | view.getUint8(at);
  const first = spread(even ^ spread(odd ^ rest));
  const second = spread(history ^ first) ^ even;
  lastHash[0] = second;
  lastHash[1] = spread(first ^ second);
}
