// An article as a file: YAML front matter, and after it the body, byte for byte.
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { KINDS, STATUSES } from '../../../common/article';
import type { Counts } from '../../../common/article-query';
import { readDate } from '../import/dates';
import { fieldsDigest } from '../import/digests';
import { decodeText } from '../import/files';
import { parseData } from '../import/front-matter';
import { refuse } from '../import/item-faults';
import type { SourceArticle } from '../import/source';
import type { Original } from '../original';
import { EXPORT_VERSION } from './layout';

export type WholeArticle = SourceArticle & { original: Original; counts: Counts };

/** JSON is also YAML, but for a few characters that YAML wants escaped. A value is so always on one line. */
const spell = (value: unknown) =>
  JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const spellBytes = (bytes: Buffer) =>
  spell(isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') });
const spellTime = (time: number) =>
  time === 0 ? '""' : new Date(time * 1000).toISOString().replace('.000', '');

export function writeArticleFile({ id, fields, aliases = [], counts, original }: WholeArticle): Buffer {
  const { title, kind, status, slug, author, excerpt, tags } = fields;
  const { url, editor, listed, content, header } = original;
  const lines = [
    `rubric: ${EXPORT_VERSION}`,
    ...Object.entries({ id, title, kind, status }).map(([name, value]) => `${name}: ${spell(value)}`),
    `date: ${spellTime(fields.date)}`,
    ...Object.entries({ author, excerpt, tags, slug, url, aliases, editor }).map(
      ([name, value]) => `${name}: ${spell(value)}`,
    ),
    `updated: ${spellTime(original.updated)}`,
    ...Object.entries({ ...counts, listed }).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}: ${value}`,
    ),
    ...(content === undefined ? [] : [`content: ${spell(content)}`]),
    ...(header.length > 0
      ? ['header:', ...header.map((pair) => `  - [${pair.map(spellBytes).join(', ')}]`)]
      : []),
    `exported: ${spell(fieldsDigest(fields))}`,
  ];
  return Buffer.concat([Buffer.from(`---\n${lines.join('\n')}\n---\n`), original.body]);
}

const text = z.string().default('');
const list = z.array(z.string()).default([]);
const score = z
  .string()
  .transform(Number)
  .refine((value) => !Number.isNaN(value), 'Expected a number');
/** Years past 9999 or before 0 have a sign, which only the spelling written above has. */
const time = text
  .transform((date) => (date ? (/^[+-]/.test(date) ? Date.parse(date) / 1000 : readDate(date).time) : 0))
  .pipe(z.int());
const bytes = z.union([
  z.string().transform((value) => Buffer.from(value)),
  z.object({ base64: z.base64() }).transform(({ base64 }) => Buffer.from(base64, 'base64')),
]);

const matterSchema = z.object({
  rubric: z.literal(String(EXPORT_VERSION)),
  id: z.string().min(1),
  ...{ kind: z.enum(KINDS), status: z.enum(STATUSES), date: time, updated: time, tags: list, aliases: list },
  ...{ title: text, slug: text, author: text, excerpt: text, url: text, editor: text, exported: text },
  ...{
    views: score.default(0),
    likes: score.default(0),
    comments: score.default(0),
    listed: score.optional(),
  },
  content: z.string().min(1).optional(),
  header: z.array(z.tuple([bytes, bytes])).default([]),
});

/** Checks data from a file, and names the first thing that is wrong with it. */
export function conform<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  what: string,
): z.output<Schema> {
  const { error, data: checked } = schema.safeParse(data);
  const [issue] = error?.issues ?? [];
  if (issue) refuse(`${what}: ${[issue.path.join('.'), issue.message].filter(Boolean).join(': ')}.`);
  return checked as z.output<Schema>;
}

/** The lines as they were written are JSON, which is read many times faster than YAML. An edited file may be any YAML. */
function parseMatter(matter: string): unknown {
  const data: Record<string, unknown> = {};
  try {
    let header: unknown[] | undefined;
    for (const line of matter.split('\n')) {
      const [, name = '', value = ''] = /^([a-z]+): (["[].*|[\w:.+-]+)$/s.exec(line) ?? [];
      if (name) data[name] = /^["[]/.test(value) ? JSON.parse(value, asText) : value;
      else if (line === 'header:') data.header = header = [];
      else if (header && line.startsWith('  - [')) header.push(JSON.parse(line.slice(4), asText));
      else throw new SyntaxError();
    }
    return data;
  } catch {
    return parseData(matter, 'yaml');
  }
}

function asText(_name: string, value: unknown): unknown {
  if (typeof value !== 'string' && !(value instanceof Object)) throw new SyntaxError();
  return value;
}

export function readArticleFile(file: Buffer): WholeArticle {
  // In Latin-1 a character is a byte, so the match's length is where the body starts.
  const [whole = '', inside = ''] =
    /^(?:\xef\xbb\xbf)?---\r?\n([^]*?)\r?\n---(?:\r?\n|$)/.exec(file.toString('latin1')) ??
    refuse('It does not start with front matter between two lines of ---.');
  const matter = conform(
    matterSchema,
    parseMatter(decodeText(Buffer.from(inside, 'latin1'))),
    'Its front matter',
  );
  const { id, kind, status, title, slug, date, author, excerpt, tags, aliases, exported } = matter;
  const { url, updated, editor, listed, content, header, views, likes, comments } = matter;
  const body = file.subarray(whole.length);
  return {
    ...{ id, aliases, exported, counts: { comments, views, likes } },
    fields: { kind, status, title, slug, date, author, excerpt, tags, body: body.toString() },
    original: { url, updated, editor, listed, content, header, body },
  };
}
