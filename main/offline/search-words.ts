import { decodeHTML } from 'entities';
import type { ArticleFields } from '../../common/article';

const INLINE_TAG = /<\/?(?:a|b|i|u|s|em|strong|span|code|mark|sub|sup)\b[^<>]*>/gi;
const SEPARATORS = /[^\p{L}\p{N}\p{M}+#]+/u;
/** Scripts that put no spaces between words, in which a search may start anywhere. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

/** Without regard to case, width or Latin accents. */
const wordsOf = (text: string) => [
  ...new Set(
    text
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .toLowerCase()
      .split(SEPARATORS)
      .filter(Boolean),
  ),
];

/** An article's distinct words in one string. Scanning these is fast enough that no index has to be built. */
export function searchWords({ title, excerpt, author, body }: ArticleFields): string {
  const text = decodeHTML(body.replace(INLINE_TAG, '').replace(/<[^<>]*>/g, ' '));
  return wordsOf(`${title} ${excerpt} ${author} ${text}`).join(' ');
}

/** A test of `searchWords`: every word that was typed must begin one of them. */
export function searchFor(typed: string): (words: string) => boolean {
  const terms = wordsOf(typed).map((term) => ({ term, anywhere: UNSPACED.test(term) }));
  return (words) =>
    terms.every(({ term, anywhere }) => {
      for (let at = words.indexOf(term); at !== -1; at = words.indexOf(term, at + 1)) {
        const before = words.charAt(at - 1);
        if (anywhere || at === 0 || before === ' ' || (before > '\u0e00' && UNSPACED.test(before)))
          return true;
      }
      return false;
    });
}
