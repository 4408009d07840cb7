import type { Node } from '@tiptap/pm/model';

const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const counts = new WeakMap<Node, number>();

/** What stands between two spaces is a word, except in scripts that use none, where a dictionary decides. */
function wordsIn(run: string): number {
  if (UNSPACED_SCRIPT.test(run))
    return [...segmenter.segment(run)].filter(({ isWordLike }) => isWordLike).length;
  return /[\p{L}\p{N}]/u.test(run) ? 1 : 0;
}

/** Raw HTML is not prose, and does not count. */
export function countWords(node: Node): number {
  if (node.type.name === 'rawBlock') return 0;
  let words = counts.get(node);
  words ??= (
    node.isTextblock
      ? node.textBetween(0, node.content.size, '', ' ').split(/[\s—]/).map(wordsIn)
      : node.children.map(countWords)
  ).reduce((sum, count) => sum + count, 0);
  counts.set(node, words);
  return words;
}
