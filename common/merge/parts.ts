// A body as a tree of slices of its source: blocks, and within them rows, cells, items and further blocks.
import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes } from 'parse5';
import { isCloser, isOpener } from '../blocks/editor-comments';
import { isBlockTag, nodesInSource, parseBody } from '../html-blocks';
import { isSpace } from '../html-tokens';

type Node = DefaultTreeAdapterTypes.ChildNode;

/** An element, or a paragraph of bare text, with the comments that WordPress or Ghost put around it. */
export interface Part {
  /** The white space between it and the part before. The first part has none. */
  lead?: string;
  html: string;
  /** Where `html` starts in the source. */
  offset: number;
  source: string;
  element?: DefaultTreeAdapterTypes.Element;
}

/** A text as parts, with what comes before the first and after the last. */
export interface Divided {
  start: string;
  parts: Part[];
  end: string;
}

const isBlock = ({ nodeName }: Node) => isBlockTag(nodeName);

const PARAGRAPH_BREAK = /\n[\t\r ]*\n/g;

interface Cut {
  at: number;
  element?: Part['element'];
}

/** Where each part starts, or white space before it does. */
function cutsOf(source: string, nodes: Node[], from: number): Cut[] {
  const cuts: Cut[] = [];
  let covered = from;
  let last: 'block' | 'text' | 'opener' = 'block';
  for (const node of nodes) {
    const { startOffset: start = 0, endOffset: end = 0 } = node.sourceCodeLocation ?? {};
    // The parser moves and repeats misnested elements, so a node can start inside text that is already taken.
    const isTaken = start < covered;
    covered = Math.max(covered, end);
    const text = source.slice(start, end);
    const isComment = node.nodeName === '#comment';
    if (isTaken) {
      delete cuts.at(-1)?.element;
    } else if (isComment && isCloser(text) && cuts.length > 0) {
      last = 'block';
    } else if (isComment && isOpener(text)) {
      if (last !== 'opener') cuts.push({ at: start });
      last = 'opener';
    } else if (tree.isElementNode(node) && isBlock(node)) {
      cuts.push({ at: (last === 'opener' ? cuts.pop()?.at : undefined) ?? start, element: node });
      last = 'block';
    } else if (last === 'text' || /[^\t\n\f\r ]/.test(text)) {
      if (last === 'block') cuts.push({ at: start });
      last = 'text';
      if (!tree.isTextNode(node)) continue;
      for (const { index } of text.matchAll(PARAGRAPH_BREAK)) cuts.push({ at: start + index });
    }
  }
  return cuts;
}

/** Divides the source from `from` to `to`, whose parts lie between `first` and `last`. */
function divide(
  source: string,
  nodes: Node[],
  [from, first, last, to]: [number, number, number, number],
): Divided {
  const found = cutsOf(source, nodes, first).filter(({ at }) => at < last);
  const cuts = [{ element: found[0]?.element, at: first }, ...found.slice(1)];
  const parts: Part[] = [];
  let done = first;
  for (const [index, { at, element }] of cuts.entries()) {
    let offset = at;
    let end = cuts[index + 1]?.at ?? last;
    while (offset < end && isSpace(source[offset])) offset++;
    while (offset < end && isSpace(source[end - 1])) end--;
    if (offset === end) continue;
    const lead = parts.length > 0 ? source.slice(done, offset) : undefined;
    parts.push({ lead, html: source.slice(offset, end), offset, source, element });
    done = end;
  }
  return { start: source.slice(from, parts[0]?.offset ?? done), parts, end: source.slice(done, to) };
}

export const divideBody = (html: string): Divided =>
  divide(html, nodesInSource(parseBody(html) ?? []), [0, 0, html.length, html.length]);

export const holdsBlocks = ({ element }: Part) => element?.childNodes.some(isBlock) ?? false;

/** The parts within an element. `start` and `end` hold its tags. */
export function dividePart({ source, html, offset, element }: Part): Divided {
  const end = offset + html.length;
  const location = element?.sourceCodeLocation;
  const last = Math.min(location?.endTag?.startOffset ?? location?.endOffset ?? end, end);
  const first = Math.min(location?.startTag?.endOffset ?? offset, last);
  return divide(source, nodesInSource(element?.childNodes ?? []), [offset, first, last, end]);
}

export const nameOf = (part: Part | undefined) => part?.element?.tagName ?? '';

/** The source of neighbouring parts, without the white space before the first. */
export const sourceOf = (parts: Part[]) =>
  parts.map(({ lead = '\n', html }, index) => (index > 0 ? lead + html : html)).join('');
