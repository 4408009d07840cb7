// Finds out which of the blocks that replaced others are edits of them.
import { around, isEmpty, matchBy, type Difference, type Match } from './align';
import { isMarkup, tokenize } from '../html-tokens';

/** How often each word occurs. A picture, a line break or a symbol counts as a word. */
type Words = Map<string, number>;

interface Block {
  html: string;
}

const known = new WeakMap<Block, Words>();

function wordsOf(block: Block): Words {
  let words = known.get(block);
  if (words) return words;
  known.set(block, (words = new Map<string, number>()));
  for (const token of tokenize(block.html))
    if (isMarkup(token) ? /^<(img|br)\b/i.test(token) : !/^[\s.,。、]/.test(token))
      words.set(token, (words.get(token) ?? 0) + 1);
  return words;
}

function sizeOf(words: Words): number {
  let size = 0;
  for (const count of words.values()) size += count;
  return size;
}

function sharedBy(left: Words, right: Words): number {
  if (left.size > right.size) return sharedBy(right, left);
  let shared = 0;
  for (const [word, count] of left) shared += Math.min(count, right.get(word) ?? 0);
  return shared;
}

function subtract(words: Words, taken: Words): void {
  for (const [word, count] of taken) words.set(word, Math.max((words.get(word) ?? 0) - count, 0));
}

/** The share of their words that two blocks have in common, from 0 to 1. */
export function likeness(left: Block, right: Block): number {
  const shared = sharedBy(wordsOf(left), wordsOf(right));
  return shared && (2 * shared) / (sizeOf(wordsOf(left)) + sizeOf(wordsOf(right)));
}

export const ALIKE = 0.5;
const MOST_COMPARISONS = 2500;
const OPENING = 40;

/** Blocks with no word in common, such as one-word items, are told apart by how they start: their tags come first. */
function score(left: Block, right: Block): number {
  let same = 0;
  while (same < OPENING && same < left.html.length && left.html[same] === right.html[same]) same++;
  return likeness(left, right) + (same + 1) / (10 * OPENING);
}

/** The pairs, in order, whose scores have the highest sum. */
function bestPairs(before: Block[], after: Block[]): Match[] {
  interface Path {
    sum: number;
    pairs: Match[];
  }
  const none: Path = { sum: 0, pairs: [] };
  let above: Path[] = [];
  for (const [from, old] of before.entries()) {
    const row: Path[] = [];
    for (const [start, fresh] of after.entries()) {
      const diagonal = above[start - 1] ?? none;
      const paired: Path = {
        sum: diagonal.sum + score(old, fresh),
        pairs: [...diagonal.pairs, [from, start]],
      };
      const paths = [above[start] ?? none, row[start - 1] ?? none, paired];
      row.push(paths.reduce((best, path) => (path.sum > best.sum ? path : best)));
    }
    above = row;
  }
  return above.at(-1)?.pairs ?? [];
}

/** The index of each old block that was edited, and of what it became. */
export function pairsOf(before: Block[], after: Block[]): Match[] {
  if (before.length === 1 && after.length === 1) return [[0, 0]];
  if (before.length * after.length <= MOST_COMPARISONS) return bestPairs(before, after);
  let comparisons = 20 * (before.length + after.length);
  const alike = matchBy(before, after, (left, right) => comparisons-- > 0 && likeness(left, right) >= ALIKE);
  // What is left between blocks that are alike is paired in order.
  return around(alike, { from: 0, to: before.length, start: 0, end: after.length }).flatMap(
    ({ from, to, start, end }, index) => [
      ...Array.from({ length: Math.min(to - from, end - start) }, (_, step): Match => [
        from + step,
        start + step,
      ]),
      ...alike.slice(index, index + 1),
    ],
  );
}

/** How many of the `neighbours`, nearest first, are made of words that `whole` has and its partner lacks. */
function countPieces(whole: Block | undefined, partner: Block | undefined, neighbours: Block[]): number {
  if (!whole || !partner || neighbours.length === 0) return 0;
  const missing = new Map(wordsOf(whole));
  subtract(missing, wordsOf(partner));
  let stillMissing = sizeOf(missing);
  // A block without words, such as a divider, is known by its source.
  const nearest = neighbours[0]?.html ?? '';
  let count = whole.html.includes(nearest) && !partner.html.includes(nearest) ? 1 : 0;
  for (const [index, words] of neighbours.map(wordsOf).entries()) {
    if (words.size === 0) continue;
    const shared = sharedBy(words, missing);
    if (shared === 0 || shared < ALIKE * Math.min(sizeOf(words), stillMissing)) break;
    subtract(missing, words);
    stillMissing -= shared;
    count = index + 1;
  }
  return count;
}

/**
 * A replacement of blocks as separate changes: insertions, deletions, and edits. An edit that split a block or joined
 * several has all of them.
 */
export function pairBlocks(before: Block[], after: Block[]): Difference[] {
  const pairs = pairsOf(before, after);
  const unpaired = around(pairs, { from: 0, to: before.length, start: 0, end: after.length });
  const changes = pairs.flatMap(([from, start], index) => {
    const above = unpaired[index] as Difference;
    const below = unpaired[index + 1] as Difference;
    const old = before[from];
    const fresh = after[start];
    above.to -= countPieces(fresh, old, before.slice(above.from, above.to).reverse());
    above.end -= countPieces(old, fresh, after.slice(above.start, above.end).reverse());
    below.from += countPieces(fresh, old, before.slice(below.from, below.to));
    below.start += countPieces(old, fresh, after.slice(below.start, below.end));
    return [above, { from: above.to, to: below.from, start: above.end, end: below.start }];
  });
  return [...changes, ...unpaired.slice(-1)].filter((change) => !isEmpty(change));
}
