// WordPress and Ghost put a comment on either side of each block. They travel with their block, out of sight.
import type { Node } from '@tiptap/pm/model';
import { isCloser, isOpener, OPENER } from '../../common/blocks/editor-comments';
import { isBlank, isBlock, type HtmlNode } from './html-tree';
import { markupOf, type Markup } from './markup';

export type Comments = Pick<Markup, 'before' | 'after'>;

/** Where the run of such comments that ends `html` is cut into single ones. */
function trailingCuts(html: string, matches: (text: string) => boolean): number[] {
  const cuts: number[] = [];
  for (let end = html.length; ;) {
    const start = html.lastIndexOf('<!--', end - 1);
    if (start <= 0 || !html.slice(0, start).trim() || !matches(html.slice(start, end))) return cuts.reverse();
    cuts.push(start);
    end = start;
  }
}

/** Joins each comment to the slice that it opens or closes. Together, the slices stay the same text. */
export function attachComments(slices: string[]): string[] {
  const joined: string[] = [];
  let openers = '';
  for (const slice of slices) {
    // Comments that follow bare text are in its slice, whichever block they belong to.
    const cuts = trailingCuts(slice, (text) => isOpener(text) || isCloser(text));
    for (const part of [0, ...cuts].map((start, index) => slice.slice(start, cuts[index]))) {
      if (isOpener(part)) openers += part;
      else {
        const previous = !openers && isCloser(part) ? (joined.pop() ?? '') : '';
        joined.push(previous + openers + part);
        openers = '';
      }
    }
  }
  return openers ? [...joined, openers] : joined;
}

/** A top-level block, and the comments around it with the white space that sets them off. */
export function peelComments(html: string): Comments & { block: string } {
  let start = 0;
  for (let opener; (opener = OPENER.exec(html.slice(start))?.[0]);) {
    start = html.length - html.slice(start + opener.length).trimStart().length;
  }
  const rest = html.slice(start);
  const [end] = isCloser(rest) ? [0] : trailingCuts(rest, isCloser);
  const block = end === undefined ? rest : rest.slice(0, end).trimEnd();
  // Comments with nothing between them are all there is to show.
  if (!block) return { block: html };
  return { block, before: html.slice(0, start), after: rest.slice(block.length) };
}

/** An element's children, less the comments around its blocks, which are given with those instead. */
export function liftComments(html: string, children: HtmlNode[]): (Comments & { node: HtmlNode })[] {
  const startOf = (node?: HtmlNode) => node?.sourceCodeLocation?.startOffset;
  const endOf = (node?: HtmlNode) => node?.sourceCodeLocation?.endOffset;
  const lifted = new Set<HtmlNode>();
  function furthest(index: number, step: number, matches: (text: string) => boolean) {
    const passed: HtmlNode[] = [];
    for (let at = index + step, node; (node = children[at]); at += step) {
      const isMatch = node.nodeName === '#comment' && matches(html.slice(startOf(node), endOf(node)));
      if (!isMatch && !isBlank(node)) break;
      passed.push(node);
    }
    const taken = passed.slice(0, passed.findLastIndex((node) => !isBlank(node)) + 1);
    for (const node of taken) lifted.add(node);
    return taken.at(-1);
  }
  const all = children.map((node, index) => {
    if (!isBlock(node)) return { node };
    const opener = furthest(index, -1, isOpener);
    const closer = furthest(index, 1, isCloser);
    return {
      node,
      before: opener && html.slice(startOf(opener), startOf(node)),
      after: closer && html.slice(endOf(node), endOf(closer)),
    };
  });
  return all.filter(({ node }) => !lifted.has(node));
}

export function withComments(node: Node, { before, after }: Comments): Node {
  if (!before && !after) return node;
  return node.type.create({ ...node.attrs, markup: { ...markupOf(node), before, after } }, node.content);
}
