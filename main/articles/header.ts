import { KINDS, STATUSES, type ArticleHeader } from '../../common/article';
import { canonicalPath } from '../../common/slug';
import type { Keys } from '../redis/keys';

/** The fields that an article's version covers, with its body. version.lua has the same list. */
export const VERSIONED_FIELDS = [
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

/** The header's fields that Rubric knows. Any others are neither read nor written. */
export const HEADER_FIELDS = [
  ...VERSIONED_FIELDS,
  'updated',
  'editor',
  'streak',
  'aliases',
  'imported',
] as const;

export type RawHeader = Partial<Record<(typeof HEADER_FIELDS)[number], string>>;

export const HEADER_FORMAT = '1';

/** `undefined` if the header has none of the known fields, as a missing one has not. */
export function toRawHeader(values: (string | Buffer | null)[]): RawHeader | undefined {
  const entries = HEADER_FIELDS.flatMap((field, index) =>
    values[index] == null ? [] : [[field, String(values[index])]],
  );
  return entries.length > 0 ? (Object.fromEntries(entries) as RawHeader) : undefined;
}

/** A list field. Another program may use the same field name in its own way, which counts as no list. */
export function parseList(json: string | undefined): string[] | undefined {
  if (!json?.startsWith('[')) return undefined;
  try {
    return (JSON.parse(json) as unknown[]).map(String);
  } catch {
    return undefined;
  }
}

const oneOf = <Choice extends string>(choices: readonly Choice[], text: string | undefined) =>
  choices.find((choice) => choice === text);

/** The most that a JavaScript date can hold. */
const LAST_SECOND = 8.64e12;
const seconds = (text: string | undefined) =>
  Math.abs(Number(text)) <= LAST_SECOND ? Math.trunc(Number(text)) : 0;

/** A header with only the base fields is a published post whose slug is the end of its address. */
export function toHeader(id: string, raw: RawHeader = {}): ArticleHeader {
  const { title = '', url = '', author = '', excerpt = '' } = raw;
  return {
    id,
    kind: oneOf(KINDS, raw.kind) ?? 'post',
    status: oneOf(STATUSES, raw.status) ?? 'published',
    title,
    slug: raw.slug ?? canonicalPath(url).split('/').at(-1) ?? '',
    date: seconds(raw.date),
    author,
    excerpt,
    tags: parseList(raw.tags) ?? [],
    url,
    updated: seconds(raw.updated),
  };
}

/** Follows the header's pointer. One that was written on a single server also holds on a cluster, and back. */
export function contentKeyOf(keys: Keys, id: string, pointer: string | undefined): string {
  const name = pointer ? /^\{?article\}?:content:(.+)$/s.exec(pointer)?.[1] : id;
  return name === undefined ? String(pointer) : keys.articleContent(name);
}
