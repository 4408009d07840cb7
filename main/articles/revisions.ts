import { z } from 'zod';
import { fieldsOf, HISTORY_FIELDS, sameField, storedText, type ArticleFields } from '../../common/article';
import { defineFormat, type Unreadable } from '../../common/stored-format';
import type { Database } from '../redis/database';
import { fieldsShape } from './schemas';

export interface Revision extends ArticleFields {
  /** When this state was written, in epoch seconds; 0 if by another program. */
  at: number;
  editor: string;
}

export const revisionFormat = defineFormat<Revision>({
  name: 'The revision',
  schema: z.object({ ...fieldsShape, at: z.number(), editor: z.string() }),
  versionField: 'format',
});

const MOST_KEPT = 50;
const LEAST_KEPT = 5;
const BYTES_KEPT = 10_000_000;

/** One editor's saves within such a span make one revision, unless one of them takes text away. */
const STREAK_SECONDS = 600;
const SMALL_LOSS = 80;

export const revisionsKept = (bodyBytes: number) =>
  Math.max(LEAST_KEPT, Math.min(MOST_KEPT, Math.floor(BYTES_KEPT / bodyBytes)));

export const serializeRevision = (fields: ArticleFields, at: number, editor: string) =>
  JSON.stringify(revisionFormat.write({ at, editor, ...fieldsOf(fields) }));

/** Marks a stored state as the work of one device in one span of time. Any other write breaks the mark. */
export const streakOf = (device: string, time: number, version: string) =>
  `${device}:${Math.floor(time / STREAK_SECONDS)}:${version}`;

/** The length of the stretch of `before` that lies between what both texts begin and end with. */
function replacedLength(before: string, after: string): number {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

/** Whether the state that a write replaces is worth a place in the history. */
export function deservesRevision(before: ArticleFields, after: ArticleFields, inStreak: boolean): boolean {
  const changed = HISTORY_FIELDS.filter((name) => !sameField(before, after, name));
  if (!inStreak || before.status !== 'draft') return changed.length > 0;
  return changed.some(
    (name) => replacedLength(storedText(before, name), storedText(after, name)) > SMALL_LOSS,
  );
}

/** Newest first. One that cannot be read keeps its place, and says why. */
export async function readRevisions(
  { redis, keys }: Database,
  id: string,
): Promise<(Revision | Unreadable)[]> {
  const stored = await redis.lrange(keys.articleRevisions(id), 0, MOST_KEPT - 1);
  return stored.map(revisionFormat.readJson).map((reading) => (reading.problem ? reading : reading.value));
}
