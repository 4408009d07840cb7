// HTML as a flat list of tags, words, punctuation and white space. Joined, the tokens are exactly the input.

const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}';
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,100}`;
/** Punctuation between letters is part of the word, as in `3.14` and `don’t`. */
const WORD = `${LETTERS}(?:(?:&(?!nbsp)#?\\w{1,32};|[-.,:/_@'’]{1,3})${LETTERS}){0,20}`;
const TAG = `</?[a-zA-Z](?:[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*){0,200}|[^<>]*)>`;

/** A comment, a tag, an entity or a run of white space. */
const UNCUT = `<!--[^]*?(?:-->|$)|${TAG}|&#?\\w{1,32};|[\\t\\n\\f\\r ]+`;

const TOKEN = new RegExp(`${UNCUT}|${WORD}|[^]`, 'gu');
const UNSPACED_LETTER = new RegExp(`^[${UNSPACED}]`, 'u');

export const tokenize = (html: string): string[] => html.match(TOKEN) ?? [];

export const isSpace = (token = '') => /^[\t\n\f\r ]/.test(token);
export const isMarkup = (token = '') => token.length > 1 && token.startsWith('<');
export const isWord = (token = '') => /^[\p{L}\p{N}]/u.test(token);

/** Scripts that have no spaces go by the character. */
export const isUnspaced = (token = '') => UNSPACED_LETTER.test(token);

/** A tag's name in lower case, with a slash before it for an end tag. */
export const tagName = (token = '') => /^<(\/?[a-z][^\s/>]*)/i.exec(token)?.[1]?.toLowerCase();

const ATTRIBUTE = /\s*([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/gy;

/** A start tag as its name, its attributes by name, and its end. Each source has the white space before it. */
export function splitTag(tag: string) {
  const start = /^<[^\s/>]*/.exec(tag)?.[0] ?? '';
  const attributes = new Map<string, { source: string; value: string }>();
  let length = start.length;
  for (const [source, name = '', double, single, unquoted] of tag.slice(length).matchAll(ATTRIBUTE)) {
    length += source.length;
    if (!attributes.has(name.toLowerCase()))
      attributes.set(name.toLowerCase(), { source, value: double ?? single ?? unquoted ?? '' });
  }
  return { start, attributes, end: tag.slice(length) };
}
