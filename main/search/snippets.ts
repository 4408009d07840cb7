import { setImmediate as otherWork } from 'node:timers/promises';
import type { ArticleFields } from '../../common/article';
import { shownText } from './shown-text';
import { standsAt, type Term } from './terms';
import { fold, slicesOf, WORD } from './words';

/** A text in pieces, of which some are what was searched for. */
export type Marked = { text: string; isMatch: boolean }[];

interface Place {
  start: number;
  end: number;
  term: Term;
}

const SNIPPET_LENGTH = 200;
/** How much text comes before the first match. */
const LEAD_LENGTH = 40;
/** A word, with the soft hyphens that folding drops. */
const WRITTEN_WORD = new RegExp(`(?:${WORD.source})(?:\\u00ad(?:${WORD.source}))*`, 'gv');

function placesOf(text: string, terms: Term[]): Place[] {
  const found = [...text.matchAll(WRITTEN_WORD)];
  const words = found.map(([word]) => (/^[a-z]+$/.test(word) ? word : fold(word)));
  return found.flatMap(({ index: start }, at) =>
    terms
      .filter((term) => standsAt(term, words, at))
      .map((term) => {
        const last = found[at + term.words.length - 1];
        return { start, end: last ? last.index + last[0].length : start, term };
      }),
  );
}

function mark(text: string, places: Place[], from: number, to: number): Marked {
  const pieces: Marked = [];
  let readTo = from;
  function add(end: number, isMatch: boolean) {
    if (end <= readTo) return;
    const piece = text.slice(readTo, end).replace(/\s+/g, ' ').toWellFormed();
    const last = pieces.at(-1);
    if (last?.isMatch === isMatch) last.text += piece;
    else pieces.push({ text: piece, isMatch });
    readTo = end;
  }
  for (const { start, end } of places) {
    if (start >= to) break;
    add(start, false);
    add(Math.min(end, to), true);
  }
  add(to, false);
  return pieces;
}

export const markTerms = (text: string, terms: Term[]) => mark(text, placesOf(text, terms), 0, text.length);

/** The first of the stretches that have the most different terms. */
function bestStretch(places: Place[]) {
  let best = { start: 0, termCount: 0 };
  for (const [at, { start }] of places.entries()) {
    const limit = start + SNIPPET_LENGTH - LEAD_LENGTH;
    const terms = new Set<Term>();
    for (let next = at; (places[next]?.end ?? Infinity) <= limit || next === at; next++)
      terms.add((places[next] as Place).term);
    if (terms.size > best.termCount) best = { start, termCount: terms.size };
  }
  return best;
}

/** Cuts around a place, at spaces where there are any. */
function cutAround(text: string, places: Place[], start: number): Marked {
  let from = Math.max(0, start - LEAD_LENGTH);
  const lead = text.slice(from, start);
  const startsBlock = from === 0 || lead.includes('\n');
  from += startsBlock ? lead.lastIndexOf('\n') + 1 : lead.indexOf(' ') + 1;
  let to = Math.min(text.length, from + SNIPPET_LENGTH);
  if (to < text.length) to -= /\s\S{0,20}$/.exec(text.slice(from, to))?.[0].length ?? 0;

  const pieces = mark(text, places, from, to);
  if (!startsBlock) pieces.unshift({ text: '…', isMatch: false });
  if (to < text.length) pieces.push({ text: '…', isMatch: false });
  return pieces;
}

/** The passage of an article that shows best why it was found, or else its beginning. */
export async function snippetOf({ excerpt, body }: Pick<ArticleFields, 'excerpt' | 'body'>, terms: Term[]) {
  const text = `${excerpt}\n${await shownText(body)}`.trim();
  let best = { termCount: -1, snippet: [] as Marked };
  for (const slice of slicesOf(text)) {
    if (slice !== text) await otherWork();
    const places = placesOf(slice, terms);
    const { start, termCount } = bestStretch(places);
    if (termCount > best.termCount) best = { termCount, snippet: cutAround(slice, places, start) };
    if (termCount === terms.length) break;
  }
  return best.snippet;
}
