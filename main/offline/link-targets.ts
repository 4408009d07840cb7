import { isLive, listedDate, type ArticleHeader } from '../../common/article';
import { hrefOf } from '../articles/public-articles';
import { parseTerms, standsAt } from '../search/terms';
import { wordsOf } from '../search/words';

const MOST_TARGETS = 7;

const knownWords = new WeakMap<ArticleHeader, string[]>();

function titleWords(header: ArticleHeader): string[] {
  const words = knownWords.get(header) ?? wordsOf(header.title);
  knownWords.set(header, words);
  return words;
}

/** The published and scheduled articles that have the typed words in their titles, closest and then newest first. */
export function findLinkTargets(entries: { header: ArticleHeader }[], typed: string) {
  const wanted = typed.trim().toLowerCase();
  const terms = parseTerms(wanted);
  if (terms.length === 0) return [];
  const hasWords = (words: string[]) =>
    terms.every((term) => words.some((_, at) => standsAt(term, words, at)));
  function closeness({ title }: ArticleHeader) {
    const folded = title.trim().toLowerCase();
    return Number(folded === wanted) + Number(folded.startsWith(wanted));
  }
  return entries
    .map(({ header }) => header)
    .filter((header) => isLive(header) && header.url !== '' && hasWords(titleWords(header)))
    .map((header) => ({ header, closeness: closeness(header) }))
    .sort(
      (left, right) => right.closeness - left.closeness || listedDate(right.header) - listedDate(left.header),
    )
    .slice(0, MOST_TARGETS)
    .map(({ header }) => ({ title: header.title, href: hrefOf(header) }));
}
