import { FIELDS, fieldsInUse, storedText, type ArticleFields } from '../../common/article';
import { parseList } from '../../common/field-types';
import { EDITABLE_FIELDS, headerValue } from './header';

/** What an article had on the server that exported it, beyond the fields that an editor sees. */
export interface Original {
  url: string;
  updated: number;
  editor: string;
  /** Its score in the date index, where another program made that differ from its date. */
  listed?: number;
  /** The end of its body's key, where that is not its id. */
  content?: string;
  /** As bytes, since another program may have written any. */
  body: Buffer;
  header: [name: Buffer, value: Buffer][];
}

/** These say where things are on one server, or are carried by other means. */
const NOT_CARRIED = new Set(['content', 'url', 'slug', 'format', 'streak', 'updated', 'editor', 'aliases']);

/**
 * Whether a header field goes from server to server as it stands. One that Rubric reads does so only in another
 * program's own spelling, and only while that still means what the article says.
 */
export function isCarried([nameBytes, bytes]: Original['header'][number], fields: ArticleFields): boolean {
  const name = nameBytes.toString();
  const stored = bytes.toString();
  const known = EDITABLE_FIELDS.find((field) => field === name);
  if (NOT_CARRIED.has(name)) return false;
  if (!known) return true;
  if (known === 'tags') return parseList(stored) === undefined;
  const ours = storedText(fields, known);
  if (fieldsInUse(fields).includes(known) && bytes.equals(Buffer.from(ours))) return false;
  return FIELDS[known].toText(headerValue({ [known]: stored }, known)) === ours;
}
