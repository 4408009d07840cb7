import { hashBytes, lastHash } from '../files/hash-bytes';
import { describeAgent } from '../../visitors/agent';
import { describeClient, lookUpClient } from '../../visitors/visitor';
import { referrerOf, utmOf } from '../../visits/describe';
import { describeTarget, isFormAnswer, kindOf, type DescribedRequest } from '../request';
import { clientOf, splitRequestLine } from './fields';
import { parseTime } from './time';

/** Whole lines of a log, in three forms with the same offsets: `text` has one character for each byte. */
export interface Chunk {
  bytes: Buffer;
  view: DataView;
  text: string;
  /** The one that was found last. Searching anew for each line would cross many lines that have none. */
  questionMark: number;
}

export const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const chunkOf = (bytes: Buffer): Chunk => ({
  bytes,
  view: viewOf(bytes),
  text: bytes.toString('latin1'),
  questionMark: -1,
});

/** Makes something of a stretch of bytes only once while it keeps coming, knowing it again by its hash. */
function interned<Value>(slots: number, make: (text: string) => Value) {
  const hashes = new Int32Array(2 * slots);
  const values = new Array<Value | undefined>(slots).fill(undefined);
  return ({ bytes, view }: Chunk, start: number, end: number): Value => {
    hashBytes(view, start, end);
    const high = lastHash[0] ?? 0;
    const low = lastHash[1] ?? 0;
    // Each hash has two slots side by side.
    const first = high & (slots - 2);
    for (let slot = first; slot < first + 2; slot++)
      if (hashes[2 * slot] === high && hashes[2 * slot + 1] === low) return values[slot] as Value;
    const value = make(bytes.toString('utf8', start, end));
    if (end - start > LONGEST_KEPT) return value;
    const slot =
      values[first] === undefined ? first : first + 1 - (values[first + 1] === undefined ? 0 : low & 1);
    hashes[2 * slot] = high;
    hashes[2 * slot + 1] = low;
    return (values[slot] = value);
  };
}

const NO_QUERY = { utm: undefined };
const LONGEST_KEPT = 512;
const QUOTE = 0x22;
const COLON = 0x3a;
const SPACE = 0x20;
const BACKSLASH = 0x5c;
/** From the end of the client to the start of the request line: ` - - [17/May/2015:10:05:03 +0000] "`. */
const TIME_START = 6;
const MINUTES_START = 21;
const SECONDS_START = 24;
const OFFSET_START = 26;
const TIME_END = 32;
const REQUEST_START = 35;

/** The number that so many digits spell, or -1. */
function numberAt(view: DataView, start: number, digits: number): number {
  let number = 0;
  for (let at = start; at < start + digits; at++) {
    const digit = view.getUint8(at) - 0x30;
    if (digit < 0 || digit > 9) return -1;
    number = 10 * number + digit;
  }
  return number;
}

function nextQuestionMark(chunk: Chunk, start: number): number {
  if (chunk.questionMark < start) {
    const at = chunk.text.indexOf('?', start);
    chunk.questionMark = at < 0 ? chunk.text.length : at;
  }
  return chunk.questionMark;
}

/**
 * Nearly all lines of all logs are in the combined format, with no user's name and nothing escaped. This reads those
 * as the general parser does, but makes no new strings for them. It gives nothing for any other line.
 */
export function createUsualLineReader() {
  const clients = interned(2 ** 18, (text) => lookUpClient(clientOf(text)));
  const agents = interned(2 ** 14, (text) => describeAgent(text || '-'));
  const referrers = interned(2 ** 14, (text) => referrerOf(text));
  // A request line is taken in two parts, before and from its `?`, since each comes far more often than the pair.
  const requestLines = interned(2 ** 17, (text) => {
    if (text.includes('\\')) return null;
    const { method, target } = splitRequestLine(text);
    return {
      // The constant is compared faster than an equal string.
      method: method === 'GET' ? 'GET' : method,
      target: describeTarget(target),
      endsInTarget: text === `${method} ${target}`,
    };
  });
  const queries = interned(2 ** 14, (text) =>
    text.includes('\\') ? null : { utm: utmOf(splitRequestLine(`GET ${text}`).target) },
  );
  /** Where the words start that hold ` - - [17/May/2015:10:` and ` +0000] "`. */
  const wordStarts = [0, 4, 8, 12, 16, MINUTES_START - 4, OFFSET_START, OFFSET_START + 4];
  const lastWords = new Int32Array(wordStarts.length);
  /** The start of the hour that those words name, or -1. */
  let lastHour = -1;

  function hourAt({ text }: Chunk, clientEnd: number): number {
    const isFramed = text.startsWith(' - - [', clientEnd) && text.startsWith('] "', clientEnd + TIME_END);
    const head = text.slice(clientEnd + TIME_START, clientEnd + MINUTES_START);
    const offset = text.slice(clientEnd + OFFSET_START, clientEnd + TIME_END);
    const start = parseTime(`${head}00:00${offset}`);
    const isReal = typeof start === 'number' && parseTime(`${head}59:00${offset}`) === start + 59 * 60;
    return isFramed && isReal ? start : -1;
  }

  /** The start of the line's minute, or -1. Its hour is parsed only if it is not that of the line before. */
  function timeAt(chunk: Chunk, clientEnd: number): number {
    const { view } = chunk;
    const minute = numberAt(view, clientEnd + MINUTES_START, 2);
    if (minute < 0 || minute > 59 || view.getUint8(clientEnd + SECONDS_START - 1) !== COLON) return -1;
    if (numberAt(view, clientEnd + SECONDS_START, 2) < 0) return -1;
    let difference = 0;
    for (let word = 0; word < lastWords.length; word++) {
      const value = view.getInt32(clientEnd + (wordStarts[word] ?? 0), true);
      difference |= value ^ (lastWords[word] ?? 0);
      lastWords[word] = value;
    }
    if (difference !== 0) lastHour = hourAt(chunk, clientEnd);
    return lastHour < 0 ? -1 : lastHour + 60 * minute;
  }

  /** The quote that ends a field, or -1 if it is escaped or beyond the line. */
  function closingQuote({ text, bytes }: Chunk, start: number, end: number): number {
    const at = text.indexOf('"', start);
    return at >= end || bytes[at - 1] === BACKSLASH ? -1 : at;
  }

  return (chunk: Chunk, start: number, end: number): DescribedRequest | undefined => {
    const { text, bytes, view } = chunk;
    let clientEnd = start;
    while (clientEnd < end && bytes[clientEnd] !== SPACE) clientEnd++;
    if (clientEnd + REQUEST_START >= end) return undefined;
    if (bytes[clientEnd + REQUEST_START - 1] !== QUOTE) return undefined;
    const time = timeAt(chunk, clientEnd);
    if (time < 0) return undefined;

    const requestEnd = closingQuote(chunk, clientEnd + REQUEST_START, end);
    if (requestEnd < 0 || requestEnd + 5 >= end || bytes[requestEnd + 5] !== SPACE) return undefined;
    const status = numberAt(view, requestEnd + 2, 3);
    if (status < 0) return undefined;
    let sizeEnd = requestEnd + 6;
    while (sizeEnd < end && bytes[sizeEnd] !== SPACE) sizeEnd++;
    if (bytes[sizeEnd + 1] !== QUOTE) return undefined;
    const referrerEnd = closingQuote(chunk, sizeEnd + 2, end);
    if (referrerEnd < 0 || bytes[referrerEnd + 2] !== QUOTE) return undefined;
    const agentEnd = closingQuote(chunk, referrerEnd + 3, end);
    // nginx's packages add the forwarded address in quotes. Other additions may mean another layout.
    const isForwarded = agentEnd + 1 < end;
    if (agentEnd < 0 || (isForwarded && closingQuote(chunk, agentEnd + 3, end) !== end - 1)) return undefined;
    if (isForwarded && !text.startsWith(' "', agentEnd + 1)) return undefined;
    const queryStart = Math.min(nextQuestionMark(chunk, clientEnd + REQUEST_START), requestEnd);
    const hasQuery = queryStart < requestEnd;
    const line = requestLines(chunk, clientEnd + REQUEST_START, queryStart);
    const query = hasQuery ? queries(chunk, queryStart, requestEnd) : NO_QUERY;
    if (!line || !query || (hasQuery && !line.endsInTarget)) return undefined;

    const { method, target } = line;
    const agent = agents(chunk, referrerEnd + 3, agentEnd);
    const kind = kindOf(method, status, target, agent.bot ? 'bot' : 'person');
    if (kind !== 'view' && !isFormAnswer(method, status))
      return { time, status, kind, target, agent, client: undefined, referrer: undefined, utm: undefined };
    let client = clients(chunk, start, clientEnd);
    if (isForwarded && agentEnd + 5 < end)
      client = describeClient(clientOf(client.address, bytes.toString('utf8', agentEnd + 3, end - 1)));
    return {
      time,
      status,
      kind,
      target,
      agent,
      client,
      referrer: referrers(chunk, sizeEnd + 2, referrerEnd),
      utm: query.utm,
    };
  };
}
