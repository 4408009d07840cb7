import { defaultTreeAdapter, type DefaultTreeAdapterTypes, type ParserError } from 'parse5';
import { parseWithinLimits } from './bounded-parse';

type Node = DefaultTreeAdapterTypes.ChildNode;

/** The elements that a browser starts on a line of their own. All others flow with the text around them. */
export const BLOCK_TAGS = new Set(
  `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p pre search section summary table ul
  xmp`.split(/\s+/),
);

const TABLE_PARTS = new Set(['caption', 'colgroup', 'thead', 'tbody', 'tfoot', 'tr', 'th', 'td']);

/** Whether an element with this name is a block, or a part of a table. */
export const isBlockTag = (name: string) => BLOCK_TAGS.has(name) || TABLE_PARTS.has(name);

/** The body's nodes, each with its place in the text, or `undefined` if it is too intricate to parse. */
export const parseBody = (html: string, onParseError?: (error: ParserError) => void): Node[] | undefined =>
  parseWithinLimits(html, { sourceCodeLocationInfo: true, onParseError })?.childNodes;

function addNodesInSource(nodes: Node[], found: Node[]): Node[] {
  for (const node of nodes) {
    const location = node.sourceCodeLocation;
    const previous = found.at(-1)?.sourceCodeLocation;
    const isRepeated =
      location && previous && location.startOffset < previous.endOffset && !isBlockTag(node.nodeName);
    if ('childNodes' in node && (!location || isRepeated)) addNodesInSource(node.childNodes, found);
    else if (location) found.push(node);
  }
  return found;
}

const offsetOf = (node: Node) => node.sourceCodeLocation?.startOffset ?? 0;

/**
 * The nodes that the source has at one level, in its order. The parser supplies elements, such as `tbody`, and opens an
 * unclosed `<b>` or `<a name="x"/>` again around all that follows. Their children stand in for those.
 */
export const nodesInSource = (nodes: Node[]): Node[] =>
  addNodesInSource(nodes, []).sort((left, right) => offsetOf(left) - offsetOf(right));

/**
 * Cuts HTML into its top-level blocks. Joined, the slices are exactly the input, however broken that is.
 * White space stays with the block before it, and a run of bare text and inline elements is one slice.
 */
export function splitBlocks(html: string): string[] {
  const nodes = nodesInSource(parseBody(html) ?? []);
  const starts: number[] = [];
  let covered = 0;
  let inRun = false;

  for (const node of nodes) {
    const location = node.sourceCodeLocation;
    if (!location) continue;
    const isText = defaultTreeAdapter.isTextNode(node);
    if (isText && !/[^\t\n\f\r ]/.test(node.value)) continue;
    const flows: boolean = node.nodeName === '#comment' ? inRun : !BLOCK_TAGS.has(node.nodeName);
    let start = location.startOffset;
    while (isText && /[\t\n\f\r ]/.test(html.charAt(start))) start++;
    // The parser moves and repeats misnested elements, so a node can start inside text that is already taken.
    if (!(flows && inRun) && start >= covered) starts.push(start);
    covered = Math.max(covered, start, location.endOffset);
    inRun = flows;
  }

  const cuts = [0, ...starts.slice(1)];
  return cuts.map((start, index) => html.slice(start, cuts[index + 1])).filter((slice) => slice !== '');
}
