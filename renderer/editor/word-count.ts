import type { Node } from '@tiptap/pm/model';

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const counts = new WeakMap<Node, number>();

/** Words by the Unicode rules, which also find them in Japanese or Thai. Raw HTML is not prose. */
export function countWords(node: Node): number {
  let words = counts.get(node);
  if (words !== undefined) return words;
  words = 0;
  if (!node.isTextblock) for (const child of node.children) words += countWords(child);
  else if (node.type.name !== 'rawBlock') {
    const text = node.textBetween(0, node.content.size, '', ' ');
    for (const { isWordLike } of segmenter.segment(text)) if (isWordLike) words++;
  }
  counts.set(node, words);
  return words;
}
