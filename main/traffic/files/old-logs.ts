// Release 0.1.0 kept no fingerprints. Of each log it kept the number of lines, and the checksums of the first 1,024
// lines, of every 256th after them and of the last 16. That is enough to find such a log in a file, so that its lines
// get fingerprints without being counted again.
import { crc32 } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import { textOf, type LogLine } from './lines';

const FIRST_LINES = 1024;
const STRIDE = 256;
const LAST_LINES = 16;
const CHECKSUM_DIGITS = 12;
const STORED = new RegExp(`^1([\\da-f]{12})([\\da-f]{${LAST_LINES * CHECKSUM_DIGITS}})([\\da-f]*)$`);

export interface OldLog {
  lines: number;
  /** By the line's position, counted from 1. Blank lines have none. */
  checksums: Map<number, string>;
}

export async function readOldLog({ redis }: Database, key: string): Promise<OldLog | undefined> {
  const text = await redis.get(key);
  if (text === null) return undefined;
  const [, count, ending = '', lasting = ''] = STORED.exec(text) ?? [];
  if (!count)
    throw new RubricError('refused', `${key} is damaged, so it is not known which lines are counted.`);
  const lines = parseInt(count, 16);
  const checksums = new Map<number, string>();
  const split = (digits: string) => digits.match(new RegExp(`.{${CHECKSUM_DIGITS}}`, 'g')) ?? [];
  split(lasting).forEach((checksum, at) =>
    checksums.set(at < FIRST_LINES ? at + 1 : FIRST_LINES + STRIDE * (at + 1 - FIRST_LINES), checksum),
  );
  split(ending).forEach((checksum, at) => {
    if (lines - LAST_LINES + at >= 0) checksums.set(lines - LAST_LINES + at + 1, checksum);
  });
  return { lines, checksums };
}

/** A length and a CRC-32. */
function checksumOf(text: string): string {
  const covered = text.slice(0, 0xffff);
  return covered.length.toString(16).padStart(4, '0') + crc32(covered).toString(16).padStart(8, '0');
}

/** A line that was counted while half written still matches once it is whole. */
const matches = (line: LogLine, checksum: string) =>
  checksumOf(textOf(line).slice(0, parseInt(checksum.slice(0, 4), 16))) === checksum;

/** The line with index 0 would have this position in the log. */
interface Alignment {
  log: OldLog;
  position: number;
}

/** So many lines of a long log out of their order are no chance. */
const SUSPICIOUS = 3;

/** Follows the log from the line at `from`. `end` is the index after the last line that can be the log's. */
function follow(lines: LogLine[], from: number, { log, position }: Alignment) {
  const last = Math.min(lines.length, log.lines - position + 1);
  let agreed = from;
  let agreeing = 0;
  for (let at = from; at < last; at++) {
    const line = lines[at];
    const checksum = log.checksums.get(position + at);
    if (!line || !checksum) continue;
    if (!matches(line, checksum)) return { end: agreed, agreeing, isBroken: true, isSampled: at > agreed };
    agreed = at + 1;
    agreeing++;
  }
  return { end: last, agreeing, isBroken: false, isSampled: false };
}

/** Marks the lines of one file, a batch after another, that belong to old logs. */
export function createOldLogFinder() {
  const known = new Set<OldLog>();
  const placesOf = new Map<string, Alignment[]>();
  /** The log that the last batch ended in. */
  let continued: Alignment | undefined;

  function learn(log: OldLog): void {
    if (known.has(log)) return;
    known.add(log);
    for (const [position, checksum] of log.checksums) {
      const places = placesOf.get(checksum) ?? [];
      // A line that a log repeats without end needs only its first few places.
      if (places.length < 8) placesOf.set(checksum, [...places, { log, position }]);
    }
  }

  /** The stretch that reaches furthest, of those that the line at this index can lie in. */
  function bestStretch(lines: LogLine[], at: number, free: number) {
    const line = lines[at];
    const places = line ? (placesOf.get(checksumOf(textOf(line))) ?? []) : [];
    const alignments = places.map(({ log, position }) => ({ log, position: position - at }));
    const stretches = [...(at === 0 && continued ? [continued] : []), ...alignments].map((alignment) => {
      // The lines before it have no checksum, back to the log's last one.
      let from = at;
      const { log, position } = alignment;
      while (from > free && position + from > 1 && !log.checksums.has(position + from - 1)) from--;
      return { alignment, from, ...follow(lines, at, alignment) };
    });
    return stretches.sort((left, right) => right.end - left.end)[0];
  }

  return function mark(lines: LogLine[], logs: OldLog[], hasFingerprint: (line: LogLine) => boolean): void {
    logs.forEach(learn);
    if (known.size === 0) return;
    const certain = new Set<LogLine>();
    let strays = 0;
    let free = 0;
    let reached: Alignment | undefined;
    for (let at = 0; at < lines.length; at++) {
      const stretch = bestStretch(lines, at, free);
      const line = lines[at];
      if (!stretch || !line) continue;
      const { alignment, end, agreeing, isBroken, isSampled } = stretch;
      const from = isBroken && end <= at + 1 ? at : stretch.from;
      for (const counted of lines.slice(from, end)) counted.earlier = 'counted';
      if (agreeing > 1) for (const counted of lines.slice(from, end)) certain.add(counted);
      // Every line of a short log has a checksum, so there is no doubt about any.
      if (isBroken && alignment.log.checksums.size < alignment.log.lines && !hasFingerprint(line))
        strays += isSampled ? SUSPICIOUS : 1;
      if (end === lines.length) reached = { log: alignment.log, position: alignment.position + end };
      free = Math.max(end, at + 1);
      at = free - 1;
    }
    continued = reached && reached.position <= reached.log.lines ? reached : undefined;
    for (const line of strays >= SUSPICIOUS ? lines : [])
      if (!certain.has(line)) line.earlier = 'perhaps counted';
  };
}
