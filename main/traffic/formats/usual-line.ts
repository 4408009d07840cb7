import { hashBytes, lastHash } from '../files/hash-bytes';
import type { Request } from '../request';
import { clientOf, splitRequestLine } from './fields';
import { parseTime } from './time';

/** Whole lines of a log, in three forms with the same offsets: `text` has one character for each byte. */
export interface Chunk {
  bytes: Buffer;
  view: DataView;
  text: string;
}

export const chunkOf = (bytes: Buffer): Chunk => ({
  bytes,
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  text: bytes.toString('latin1'),
});

/** Makes something of a stretch of bytes only once while it keeps coming, knowing it again by its hash. */
function interned<Value>(slots: number, make: (text: string) => Value) {
  const hashes = new Int32Array(2 * slots);
  const values = new Array<Value | undefined>(slots).fill(undefined);
  return ({ bytes, view }: Chunk, start: number, end: number): Value => {
    hashBytes(view, start, end);
    const high = lastHash[0] ?? 0;
    const low = lastHash[1] ?? 0;
    const slot = high & (slots - 1);
    const known = values[slot];
    if (known !== undefined && hashes[2 * slot] === high && hashes[2 * slot + 1] === low) return known;
    const value = make(bytes.toString('utf8', start, end));
    if (end - start > LONGEST_KEPT) return value;
    hashes[2 * slot] = high;
    hashes[2 * slot + 1] = low;
    return (values[slot] = value);
  };
}

const LONGEST_KEPT = 512;
const QUOTE = 0x22;
const SPACE = 0x20;
const BACKSLASH = 0x5c;
/** From the end of the client to the start of the request line: ` - - [17/May/2015:10:05:03 +0000] "`. */
const TIME_START = 6;
const SECONDS_START = 24;
const TIME_END = 32;
const REQUEST_START = 35;

const digitAt = (text: string, at: number) => {
  const digit = text.charCodeAt(at) - 0x30;
  return digit >= 0 && digit <= 9 ? digit : NaN;
};

/**
 * Nearly all lines of all logs are in the combined format, with no user's name and nothing escaped. This reads those
 * as the general parser does, but makes no new strings for them. It gives nothing for any other line.
 */
export function createUsualLineReader() {
  const clients = interned(2 ** 18, (text) => text);
  const requestLines = interned(2 ** 16, (text) => (text.includes('\\') ? null : splitRequestLine(text)));
  const texts = interned(2 ** 14, (text) => text);
  /** A time but for its seconds, as the words that are compared. */
  const lastWords = new Int32Array(8);
  let lastTime: number | string = '';

  /** ` - - [17/May/2015:10:05:` and ` +0000] "` are those of the line before, or else are checked. */
  function timeAt({ text, view }: Chunk, clientEnd: number): number | string {
    if (Number.isNaN(digitAt(text, clientEnd + SECONDS_START) + digitAt(text, clientEnd + SECONDS_START + 1)))
      return '';
    let isSame = true;
    for (let word = 0; word < 8; word++) {
      const value = view.getInt32(clientEnd + 4 * word + (4 * word < SECONDS_START ? 0 : 2), true);
      isSame &&= value === lastWords[word];
      lastWords[word] = value;
    }
    if (isSame) return lastTime;
    const isFramed = text.startsWith(' - - [', clientEnd) && text.startsWith('] "', clientEnd + TIME_END);
    return (lastTime = isFramed ? parseTime(text.slice(clientEnd + TIME_START, clientEnd + TIME_END)) : '');
  }

  /** The quote that ends a field, or -1 if it is escaped or beyond the line. */
  function closingQuote(text: string, start: number, end: number): number {
    const at = text.indexOf('"', start);
    return at >= end || text.charCodeAt(at - 1) === BACKSLASH ? -1 : at;
  }

  return (chunk: Chunk, start: number, end: number): Request | undefined => {
    const { text } = chunk;
    const clientEnd = text.indexOf(' ', start);
    if (clientEnd < 0 || clientEnd + REQUEST_START >= end) return undefined;
    if (text.charCodeAt(clientEnd + REQUEST_START - 1) !== QUOTE) return undefined;
    const time = timeAt(chunk, clientEnd);
    if (typeof time === 'string') return undefined;

    const requestEnd = closingQuote(text, clientEnd + REQUEST_START, end);
    const status =
      100 * digitAt(text, requestEnd + 2) +
      10 * digitAt(text, requestEnd + 3) +
      digitAt(text, requestEnd + 4);
    if (requestEnd < 0 || Number.isNaN(status) || text.charCodeAt(requestEnd + 5) !== SPACE) return undefined;
    let sizeEnd = requestEnd + 6;
    while (sizeEnd < end && text.charCodeAt(sizeEnd) !== SPACE) sizeEnd++;
    if (text.charCodeAt(sizeEnd + 1) !== QUOTE) return undefined;
    const referrerEnd = closingQuote(text, sizeEnd + 2, end);
    if (referrerEnd < 0 || text.charCodeAt(referrerEnd + 2) !== QUOTE) return undefined;
    const agentEnd = closingQuote(text, referrerEnd + 3, end);
    // nginx's packages add the forwarded address in quotes. Other additions may mean another layout.
    const isForwarded = agentEnd + 1 < end;
    if (agentEnd < 0 || (isForwarded && closingQuote(text, agentEnd + 3, end) !== end - 1)) return undefined;
    if (isForwarded && !text.startsWith(' "', agentEnd + 1)) return undefined;
    const line = requestLines(chunk, clientEnd + REQUEST_START, requestEnd);
    if (!line) return undefined;

    const client = clients(chunk, start, clientEnd);
    return {
      time,
      method: line.method,
      target: line.target,
      status,
      client: clientOf(client, isForwarded ? clients(chunk, agentEnd + 3, end - 1) : undefined),
      agent: texts(chunk, referrerEnd + 3, agentEnd) || '-',
      referrer: texts(chunk, sizeEnd + 2, referrerEnd),
      host: undefined,
      prefetch: false,
      cutOff: false,
    };
  };
}
