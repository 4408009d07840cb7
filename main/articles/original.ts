import type { ArticleFields } from '../../common/article';
import { parseList, toHeader } from './header';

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
  const [name, value] = [nameBytes.toString(), bytes.toString()];
  switch (name) {
    case 'tags':
      return parseList(value) === undefined;
    case 'title':
    case 'author':
    case 'excerpt':
    case 'date':
    case 'kind':
    case 'status':
      return (
        !bytes.equals(Buffer.from(String(fields[name]))) &&
        toHeader('', { [name]: value })[name] === fields[name]
      );
    default:
      return !NOT_CARRIED.has(name);
  }
}
