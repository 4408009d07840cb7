import type { Kind } from './article';

const SLUG_LENGTH = 80;

/** Keeps letters and digits of every script; Latin ones lose their accents. Empty if the text has none. */
export function slugify(text: string, length = SLUG_LENGTH): string {
  const plain = text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|['’]|\p{Variation_Selector}/gu, '')
    .normalize('NFC')
    .toLowerCase();
  const words = plain.match(/[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*/gu) ?? [];
  return Array.from(words.join('-')).slice(0, length).join('').replace(/-$/, '');
}

export const articlePath = (kind: Kind, slug: string) => (kind === 'post' ? `/posts/${slug}` : `/${slug}`);

/** The one spelling under which an address is looked up: no host, no escapes, no trailing slash. */
export function canonicalPath(address: string): string {
  const [, path = '', query = ''] =
    /^(?:(?:[a-z]+:)?\/\/[^/?#]*)?([^?#]*)(\?[^#]+)?/i.exec(address.trim()) ?? [];
  const decoded = path.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
  return `/${decoded.normalize('NFC').split('/').filter(Boolean).join('/')}${query}`;
}
