import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';

/**
 * What Redis knows of a log: how many of its lines are counted, and the checksums of some of them, its witnesses.
 * It is stored as a version digit, the count, the witnesses of its end, and those that stay as it grows.
 */
export interface LogRecord {
  id: string;
  lines: number;
  ending: string;
  witnesses: string;
}

const VERSION = '1';
const WIDTH = 12;

/** Every early line is a witness, because two logs that begin alike part soon. Later ones are sampled. */
const DENSE = 1024;
const STRIDE = 256;
const ENDING = 16;

const isLasting = (position: number) => position <= DENSE || position % STRIDE === 0;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');

/** A length and a CRC-32, so that a line that was counted while half written still matches once it is whole. */
export function checksumOf(line: string): string {
  const covered = line.slice(0, 0xffff);
  return hex(covered.length, 4) + hex(crc32(covered), 8);
}

export const matches = (line: string, checksum: string) =>
  checksumOf(line.slice(0, parseInt(checksum.slice(0, 4), 16))) === checksum;

/** The position of the first witness after this one. Lines are numbered from 1. */
export function witnessAfter({ lines }: LogRecord, position: number): number {
  const lasting = position < DENSE ? position + 1 : position - (position % STRIDE) + STRIDE;
  return Math.max(position + 1, Math.min(lasting, lines - ENDING + 1));
}

/** The checksum that the line at a witness's position must have. */
export function checksumAt({ lines, ending, witnesses }: LogRecord, position: number): string {
  const [text, place] =
    position > lines - ENDING
      ? [ending, position - lines + ENDING]
      : [witnesses, position <= DENSE ? position : DENSE + (position - DENSE) / STRIDE];
  return text.slice((place - 1) * WIDTH, place * WIDTH);
}

/** Gathers what the record keeps of lines that are added to it, without holding on to the others. */
export function extend(record: LogRecord) {
  let [lines, added] = [record.lines, ''];
  const latest = new Array<string>(ENDING).fill('');
  return {
    add(line: string): void {
      latest[lines % ENDING] = line;
      if (isLasting(++lines)) added += checksumOf(line);
    },
    /** The longer record, and the text to append to its stored witnesses. */
    result(): [LogRecord, string] {
      const inOrder = [...latest.slice(lines % ENDING), ...latest.slice(0, lines % ENDING)].filter(Boolean);
      const ending = (record.ending + inOrder.map(checksumOf).join('')).slice(-ENDING * WIDTH);
      return [{ ...record, lines, ending, witnesses: record.witnesses + added }, added];
    },
  };
}

/** The part of the stored text that each commit compares and replaces. */
export const headerOf = ({ lines, ending }: LogRecord) =>
  lines === 0 ? '' : VERSION + hex(lines, WIDTH) + ending;

/** Names the log that begins with this line, or the branch that leaves another log with it. */
export const logId = (firstLine: string, origin = '') =>
  createHash('sha256').update(`${origin}\n${firstLine}`).digest('hex').slice(0, 32);

const STORED = new RegExp(`^${VERSION}([\\da-f]{${WIDTH}})([\\da-f]{${ENDING * WIDTH}})`);

export async function readLogRecord({ redis, keys }: Database, site: string, id: string): Promise<LogRecord> {
  const key = keys.trafficLog(site, id);
  const text = await redis.get(key);
  if (text === null) return { id, lines: 0, ending: '0'.repeat(ENDING * WIDTH), witnesses: '' };
  const [header, count = '', ending = ''] = STORED.exec(text) ?? [];
  if (!header) throw new RubricError('refused', `${key} is damaged, or was written by a newer Rubric.`);
  return { id, lines: parseInt(count, 16), ending, witnesses: text.slice(header.length) };
}
