// Finds footnotes in the text of a body, as `footnoteMarkHtml` and `footnotesHtml` write them.
import { defaultTreeAdapter as tree } from 'parse5';
import { parseBody, splitBlocks } from '../html-blocks';

/** Its groups are: all before the number, the note's id, and the number. */
export const FOOTNOTE_MARK = /(<sup class="footnote-ref"><a href="#([^"<>]+)"[^<>]*>\[?)(\d+)/g;

/** The ids of the notes, in the order in which the text first refers to them. */
export const markedNotes = (html: string) => [
  ...new Set([...html.matchAll(FOOTNOTE_MARK)].map(([, , id = '']) => id)),
];

export const numberMarks = (html: string, numberOf: (id: string) => number | undefined) =>
  html.replace(FOOTNOTE_MARK, (mark, start: string, id: string) => {
    const number = numberOf(id);
    return number === undefined ? mark : `${start}${number}`;
  });

const LIST = /^\s*<section class="footnotes">\s*<ol[^<>]*>([^]*)<\/ol>\s*<\/section>\s*$/;

/** The source of each `li` by its id, if the block is a list of notes and nothing else. */
function notesIn(block: string): [string, string][] | undefined {
  const items = LIST.exec(block)?.[1];
  const nodes = items !== undefined && parseBody(items);
  if (!nodes) return undefined;
  const notes: [string, string][] = [];
  for (const node of nodes) {
    if (tree.isTextNode(node) && !node.value.trim()) continue;
    const id = node.nodeName === 'li' && node.attrs.find(({ name }) => name === 'id')?.value;
    if (!id || !node.sourceCodeLocation) return undefined;
    notes.push([id, items.slice(node.sourceCodeLocation.startOffset, node.sourceCodeLocation.endOffset)]);
  }
  return notes;
}

/** A body without its lists of notes, and those notes. */
export function takeNotes(html: string): { text: string; notes: Map<string, string> } {
  const blocks = splitBlocks(html).map((block) => ({ block, notes: notesIn(block) }));
  return {
    text: blocks.map(({ block, notes }) => (notes ? '' : block)).join(''),
    notes: new Map(blocks.flatMap(({ notes }) => notes ?? [])),
  };
}
