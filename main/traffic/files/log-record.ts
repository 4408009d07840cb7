import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';

/**
 * What Redis knows of a log: how many of its lines are counted, and the checksums of some of them, its witnesses.
 * It is stored as a version digit, the count, the checksum of the last counted line, and the witnesses in order.
 */
export interface LogRecord {
  id: string;
  lines: number;
  last: string;
  witnesses: string;
}

const VERSION = '1';
const WIDTH = 12;

/** Every early line is a witness, because two logs that begin alike part soon. Later ones are sampled. */
const DENSE = 1024;
const STRIDE = 256;

export const isWitness = (position: number) => position <= DENSE || position % STRIDE === 0;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');

/** A length and a CRC-32, so that a line that was counted while half written still matches once it is whole. */
export function checksumOf(line: string): string {
  const covered = line.slice(0, 0xffff);
  return hex(covered.length, 4) + hex(crc32(covered), 8);
}

export const matches = (line: string, checksum: string) =>
  checksumOf(line.slice(0, parseInt(checksum.slice(0, 4), 16))) === checksum;

/** The checksum that the line at this position, from 1, must have, if the record holds one. */
export function checksumAt({ lines, last, witnesses }: LogRecord, position: number): string | undefined {
  if (position === lines) return last;
  if (!isWitness(position)) return undefined;
  const index = (position <= DENSE ? position : DENSE + (position - DENSE) / STRIDE) - 1;
  return witnesses.slice(index * WIDTH, (index + 1) * WIDTH);
}

/** The part of the stored text that each commit compares and replaces. */
export const headerOf = ({ lines, last }: Pick<LogRecord, 'lines' | 'last'>) =>
  lines === 0 ? '' : VERSION + hex(lines, WIDTH) + last;

/** The record of the log that begins with this line, or of the branch that leaves another log with it. */
export async function readLogRecord(
  { redis, keys }: Database,
  site: string,
  origin: string,
  firstLine: string,
): Promise<LogRecord> {
  const id = createHash('sha256').update(`${origin}\n${firstLine}`).digest('hex').slice(0, 32);
  const key = keys.trafficLog(site, id);
  const text = await redis.get(key);
  if (text === null) return { id, lines: 0, last: '', witnesses: '' };
  if (!/^1[\da-f]{36}/.test(text))
    throw new RubricError('refused', `${key} is damaged, or was written by a newer Rubric.`);
  const lines = parseInt(text.slice(1, 1 + WIDTH), 16);
  return { id, lines, last: text.slice(1 + WIDTH, 1 + 2 * WIDTH), witnesses: text.slice(1 + 2 * WIDTH) };
}
