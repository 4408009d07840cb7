import { splitBlocks } from '../html-blocks';
import { mergeWithFootnotes } from './merge-footnotes';
import { threeWay, type Clash } from './three-way';

/** Settled HTML, or a passage that both sides changed. */
export type Passage = string | { mine: string; theirs: string };

const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}';

/** A tag, a word, or one character of a script that has no spaces; each with the white space after it. */
const WORD = new RegExp(`(?:<[^<>]*>|[^\\s<${UNSPACED}]+|[^])\\s*`, 'gu');

export const splitWords = (text: string): string[] => text.match(WORD) ?? [];

const VOID_TAG = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/i;

function isWellNested(html: string): boolean {
  const open: string[] = [];
  for (const [, slash, name = ''] of html.matchAll(/<(\/?)([a-z][\w-]*)[^<>]*(?<!\/)>/gi)) {
    if (VOID_TAG.test(name)) continue;
    if (!slash) open.push(name);
    else if (open.pop() !== name) return false;
  }
  return open.length === 0;
}

const sameBlock = (left: string, right: string) => left === right || left.trimEnd() === right.trimEnd();

/** A test of whether two blocks share half of the shorter one's words. It remembers the words of each block. */
function resemblance() {
  const known = new Map<string, Set<string>>();
  function wordsOf(block: string) {
    const words =
      known.get(block) ??
      new Set(splitWords(block).flatMap((word) => (word.startsWith('<') ? [] : word.trimEnd())));
    known.set(block, words);
    return words;
  }
  return (left: string, right: string) => {
    const ours = wordsOf(left);
    const others = wordsOf(right);
    const shared = [...ours].filter((word) => others.has(word)).length;
    return shared > 0 && 2 * shared >= Math.min(ours.size, others.size);
  };
}

function mergeClash(clash: Clash): Passage {
  // Both added blocks at one place, such as the end: those are different passages.
  if (clash.base.length === 0) {
    return [
      ...clash.theirs,
      ...clash.mine.filter((block) => !clash.theirs.some((other) => sameBlock(block, other))),
    ].join('');
  }
  const base = clash.base.join('');
  const mine = clash.mine.join('');
  const theirs = clash.theirs.join('');
  const words = (html: string) => splitWords(html.trimEnd());
  const parts = threeWay(words(base), words(mine), words(theirs), {
    same: Object.is,
  });
  if (!parts.every((part) => Array.isArray(part))) return { mine, theirs };

  const merged = parts.flat().join('') + mine.slice(mine.trimEnd().length);
  // One side's bold and the other's italics can each be sound and still cross.
  return isWellNested(merged) || !isWellNested(mine) || !isWellNested(theirs) ? merged : { mine, theirs };
}

/** Merges block by block, and word by word within the blocks that both sides changed. */
function mergeBlocks(base: string, mine: string, theirs: string): Passage[] {
  if (base === theirs || mine === theirs) return [mine];
  if (base === mine) return [theirs];
  const parts = threeWay(splitBlocks(base), splitBlocks(mine), splitBlocks(theirs), {
    same: sameBlock,
    resembles: resemblance(),
  });
  return parts.map((part) => (Array.isArray(part) ? part.join('') : mergeClash(part)));
}

export const mergeBody = (base: string, mine: string, theirs: string): Passage[] =>
  mergeWithFootnotes(mergeBlocks, base, mine, theirs);
