// The one reader of an article's header. Other programs write headers too, so it makes the best of any that it
// finds, and `headerFaults` says what it had to pass over.
import { FIELD_NAMES, FIELDS, isRequired, type ArticleHeader, type FieldName } from '../../common/article';
import { RubricError } from '../../common/errors';
import { parseList, parseSeconds } from '../../common/field-types';
import { canonicalPath } from '../../common/slug';
import type { Unreadable } from '../../common/stored-format';
import type { Database } from '../redis/database';
import type { Keys } from '../redis/keys';

type HeaderFieldName = Exclude<FieldName, 'body'>;

export const EDITABLE_FIELDS = FIELD_NAMES.filter((name) => name !== 'body');

/** An article's version covers these, in this order, then the optional fields that it has, and its body. */
export const ALWAYS_VERSIONED = [
  'title',
  'date',
  'url',
  'content',
  'kind',
  'status',
  'slug',
  'author',
  'excerpt',
  'tags',
] as const;
export const OPTIONAL_FIELDS = EDITABLE_FIELDS.filter((name) => !isRequired(name));

/** The header's fields that Rubric knows. Any others are neither read nor written. */
export const HEADER_FIELDS = [
  ...ALWAYS_VERSIONED,
  ...OPTIONAL_FIELDS,
  'format',
  'updated',
  'editor',
  'streak',
  'aliases',
  'imported',
] as const;

export type RawHeader = Partial<Record<(typeof HEADER_FIELDS)[number], string>>;

export const HEADER_FORMAT = 1;

/** From the values of HEADER_FIELDS. `undefined` if there is no field of an article, as in a missing header. */
export function toRawHeader(values: (string | Buffer | null)[]): RawHeader | undefined {
  const raw: RawHeader = {};
  HEADER_FIELDS.forEach((name, index) => {
    if (values[index] != null) raw[name] = String(values[index]);
  });
  return ALWAYS_VERSIONED.some((name) => name in raw) ? raw : undefined;
}

/** A header with only the base fields is a published post whose slug is the end of its address. */
function impliedValue(raw: RawHeader, name: HeaderFieldName) {
  if (name === 'slug')
    return (
      canonicalPath(raw.url ?? '')
        .split('/')
        .at(-1) ?? ''
    );
  return name === 'status' ? 'published' : FIELDS[name].blank;
}

export function headerValue(raw: RawHeader, name: HeaderFieldName) {
  const stored = raw[name];
  return (stored === undefined ? undefined : FIELDS[name].fromText(stored)) ?? impliedValue(raw, name);
}

export function toHeader(id: string, raw: RawHeader = {}): ArticleHeader {
  const header: Record<string, unknown> = { id };
  for (const name of EDITABLE_FIELDS) header[name] = headerValue(raw, name);
  header.url = raw.url ?? '';
  header.updated = parseSeconds(raw.updated ?? '') ?? 0;
  return header as unknown as ArticleHeader;
}

/** Follows the header's pointer. One that was written on a single server also holds on a cluster, and back. */
export function contentKeyOf(keys: Keys, id: string, pointer: string | undefined): string {
  const name = pointer ? /^\{?article\}?:content:(.+)$/s.exec(pointer)?.[1] : id;
  return name === undefined ? String(pointer) : keys.articleContent(name);
}

/** One key of the wrong type must not hide a whole list; the integrity check reports it. */
export function unlessWrongType(error: unknown): undefined {
  if (!String(error).includes('WRONGTYPE')) throw error;
  return undefined;
}

export interface HeaderReading {
  header: ArticleHeader;
  raw: RawHeader;
  contentKey: string;
}

/** `undefined` if there is no header, or its key has another type. Its tags are those that it lists. */
export async function readHeader({ redis, keys }: Database, id: string): Promise<HeaderReading | undefined> {
  const values = await redis.hmget(keys.articleHeader(id), ...HEADER_FIELDS).catch(unlessWrongType);
  const raw = toRawHeader(values ?? []);
  return raw && { header: toHeader(id, raw), raw, contentKey: contentKeyOf(keys, id, raw.content) };
}

const isNewer = (raw: RawHeader) => Number(raw.format) > HEADER_FORMAT;

/** Called before an article is written or deleted. */
export function refuseIfNewer({ title, raw }: { title: string; raw: RawHeader }): void {
  if (isNewer(raw))
    throw new RubricError('refused', `"${title}" was written by a newer Rubric. Upgrade to change it.`);
}

export interface HeaderFault extends Unreadable {
  field: keyof RawHeader;
}

/** What is wrong with a header; nothing for a sound one. One from a newer Rubric is not judged any further. */
export function headerFaults(raw: RawHeader): HeaderFault[] {
  if (isNewer(raw)) {
    const message = 'The header was written by a newer Rubric. Upgrade to change it.';
    return [{ field: 'format', problem: 'newer', message }];
  }
  const damaged = (field: keyof RawHeader, reason: string): HeaderFault => ({
    field,
    problem: 'damaged',
    message: `The header is damaged: ${reason}.`,
  });
  const isOurs = raw.format === String(HEADER_FORMAT);
  const missing = (['title', 'date', 'url'] as const).filter((name) => raw[name] === undefined);
  // In another program's header, only the fields of the published layout need mean what they mean to Rubric.
  const unreadable = (isOurs ? EDITABLE_FIELDS.filter(isRequired) : (['date'] as const)).filter(
    (name) => raw[name] !== undefined && FIELDS[name].fromText(raw[name]) === undefined,
  );
  if (raw.url === '' && headerValue(raw, 'status') === 'published') missing.push('url');
  const faults = [
    ...missing.map((name) => damaged(name, `it has no ${name}`)),
    ...unreadable.map((name) => damaged(name, `its ${name} is ${JSON.stringify(raw[name]?.slice(0, 40))}`)),
  ];
  if (isOurs && raw.aliases !== undefined && !parseList(raw.aliases))
    faults.push(damaged('aliases', 'its former addresses are not a list'));
  return faults;
}
