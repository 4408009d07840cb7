import { LONGEST_LINE } from '../formats/line';

const NEWLINE = 0x0a;

/** RFC 6587: a frame either starts with its length and a space, or runs to a newline. A message starts with `<`. */
const OCTET_COUNT = /^([1-9]\d{0,8}) </;
const LONGEST_COUNT = 11;

/**
 * Cuts a TCP stream into messages, choosing the framing anew for each. Of a message that is too long only enough is
 * kept for the parser to refuse it, so memory is bounded whatever a sender does.
 */
export function createFramer(onMessage: (message: string) => void) {
  let pending: Buffer = Buffer.alloc(0);
  /** What is left of a message that was too long: so many bytes, or all up to a newline. */
  let skip: number | 'line' = 0;

  /** Takes one frame from `start` on, and returns where the next begins; `start` itself if more must arrive. */
  function takeFrame(start: number): number {
    if (skip === 'line') {
      const end = pending.indexOf(NEWLINE, start);
      if (end >= 0) skip = 0;
      return end < 0 ? pending.length : end + 1;
    }
    if (skip > 0) {
      const skipped = Math.min(skip, pending.length - start);
      skip -= skipped;
      return start + skipped;
    }
    const count = OCTET_COUNT.exec(pending.toString('latin1', start, start + LONGEST_COUNT))?.[1];
    const from = count ? start + count.length + 1 : start;
    const end = count ? from + Number(count) : pending.indexOf(NEWLINE, start);
    if (end >= 0 && end <= pending.length) {
      onMessage(pending.toString('utf8', from, end));
      return count ? end : end + 1;
    }
    // A character takes up to three bytes.
    if (pending.length - from <= 4 * LONGEST_LINE) return start;
    onMessage(pending.toString('utf8', from));
    skip = count ? end - pending.length : 'line';
    return pending.length;
  }

  return {
    push(chunk: Buffer): void {
      pending = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
      let start = 0;
      for (let next = takeFrame(0); next > start; next = takeFrame(start)) start = next;
      pending = pending.subarray(start);
    },
    /** A sender may close without a last newline. */
    end(): void {
      if (pending.length > 0) onMessage(pending.toString());
    },
  };
}
