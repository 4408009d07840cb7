import { decodeHTML } from 'entities';
import type { ArticleFields } from '../../common/article';

const INLINE_TAG = /<\/?(?:a|b|i|u|s|em|strong|span|code|mark|sub|sup)\b[^<>]*>/gi;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
/** Scripts that put no spaces between words, in which a search may start anywhere. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]`;
const IS_UNSPACED = new RegExp(UNSPACED, 'u');
/** A word, with the ending of `C++` or `C#`; a run of an unspaced script; or an emoji. */
const WORD = new RegExp(
  String.raw`[${LETTER}--${UNSPACED}]+[+#]*|[${LETTER}&&${UNSPACED}]+|\p{Extended_Pictographic}`,
  'gv',
);

/** Without regard to case, width, Latin accents or an emoji's style. */
const wordsOf = (text: string) => [
  ...new Set(
    text
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]|\ufe0f/g, '')
      .toLowerCase()
      .match(WORD),
  ),
];

/** An article's distinct words in order, in one string, which is all the index that a search needs. */
export function searchWords({ title, excerpt, author, body }: ArticleFields): string {
  const text = decodeHTML(body.replace(INLINE_TAG, '').replace(/<[^<>]*>/g, ' '));
  return wordsOf(`${title} ${excerpt} ${author} ${text}`).sort().join(' ');
}

const SPACE = 32;

/** A binary search. The space that ends a word sorts before every letter, as the end of a word does. */
function beginsAWord(words: string, term: string): boolean {
  for (let low = 0, high = words.length; low < high;) {
    const middle = (low + high) >> 1;
    let start = middle;
    while (start > low && words.charCodeAt(start - 1) !== SPACE) start--;
    let same = 0;
    while (same < term.length && words.charCodeAt(start + same) === term.charCodeAt(same)) same++;
    if (same === term.length) return true;
    if (words.charCodeAt(start + same) > term.charCodeAt(same)) high = start;
    else low = words.indexOf(' ', middle) + 1 || high;
  }
  return false;
}

/** A test of `searchWords`: every word that was typed must begin one of them. Punctuation alone finds nothing. */
export function searchFor(typed: string): (words: string) => boolean {
  const terms = wordsOf(typed).map((term) => ({ term, anywhere: IS_UNSPACED.test(term) }));
  if (terms.length === 0) return () => typed.trim() === '';
  return (words) =>
    terms.every(({ term, anywhere }) => (anywhere ? words.includes(term) : beginsAWord(words, term)));
}
