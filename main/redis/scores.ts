import type { Client } from './connect';
import { pairs, scanSorted } from './scan';

export interface Scored {
  member: string;
  score: number;
}

/** Redis spells the infinities its own way. */
export const parseScore = (text: string) =>
  text === 'inf' ? Infinity : text === '-inf' ? -Infinity : Number(text);

export const parseScored = (flat: string[]): Scored[] =>
  pairs(flat).map(([member, score]) => ({ member, score: parseScore(score) }));

/** `count` members of a sorted set from rank `start` on, highest score first. */
export async function readTop(redis: Client, key: string, start: number, count: number): Promise<Scored[]> {
  return count > 0 ? parseScored(await redis.zrevrange(key, start, start + count - 1, 'WITHSCORES')) : [];
}

/** The most members in one command, which keeps each to about a millisecond. */
export const STEP = 2000;

/** All members of a sorted set, read in steps. One that is there throughout is not missed. */
export async function readMembers(redis: Client, key: string): Promise<string[]> {
  const members = new Set<string>();
  for await (const page of scanSorted({ redis }, key)) for (const [member] of page) members.add(member);
  return [...members];
}

/** Redis compares UTF-8 bytes, which sort as code points do. JavaScript's `<` compares UTF-16 units, which do not. */
function compareBytes(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** The order of ZREVRANGE: by score, then by member, both falling. */
export const highestFirst = (left: Scored, right: Scored) =>
  right.score - left.score || compareBytes(right.member, left.member);
