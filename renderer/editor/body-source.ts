import type { Node, Schema } from '@tiptap/pm/model';
import type { Transaction } from '@tiptap/pm/state';
import { parseBody, splitBlocks } from '../../common/html-blocks';
import { differences } from '../../common/merge/align';
import { attachComments } from './block-comments';
import { isBlock, isText } from './html-tree';
import { sourceKeeper, type Block } from './keep-source';
import { patchBlocks } from './patch-blocks';
import { readBlock } from './read-block';
import { isBare, writeBlock } from './write-block';

/** A block's text, and the white space on either side of it. */
interface Piece {
  lead: string;
  html: string;
  gap: string;
}

/** A block as it was loaded. */
interface Original extends Piece {
  node: Node;
  index: number;
}

function toPiece(slice: string): Piece {
  const isSpace = (at: number) => /[\t\n\f\r ]/.test(slice.charAt(at));
  let start = 0;
  let end = slice.length;
  while (isSpace(end - 1)) end--;
  while (start < end && isSpace(start)) start++;
  return { lead: slice.slice(0, start), html: slice.slice(start, end), gap: slice.slice(end) };
}

/** Blank lines in bare text are how WordPress writes paragraphs, so they must outlast an edit. */
function splitAtBlankLines(slice: string): string[] {
  if (!/\n[\t\r ]*\n/.test(slice.trim())) return [slice];
  const nodes = parseBody(slice);
  if (!nodes || nodes.some(isBlock)) return [slice];
  const cuts = nodes.filter(isText).flatMap(({ sourceCodeLocation }) => {
    const { startOffset = 0, endOffset = 0 } = sourceCodeLocation ?? {};
    return [...slice.slice(startOffset, endOffset).matchAll(/\n[\t\r ]*\n[\t\n\r ]*/g)]
      .map((match) => ({ from: startOffset + match.index, to: startOffset + match.index + match[0].length }))
      .filter(({ from, to }) => from > slice.search(/\S/) && to < slice.length)
      .map(({ to }) => to);
  });
  return [0, ...cuts].map((start, index) => slice.slice(start, cuts[index]));
}

const toPieces = (html: string) => attachComments(splitBlocks(html).flatMap(splitAtBlankLines)).map(toPiece);

/** Half-typed HTML could swallow the blocks after it, so the raw block under the cursor is cut out first. */
function toPiecesAround(html: string, raw: string): Piece[] {
  const [before = '', after, ...more] = raw ? html.split(raw) : [];
  if (after === undefined || more.length > 0) return toPieces(html);
  const gap = /^[\t\n\f\r ]*/.exec(after)?.[0] ?? '';
  return [...toPieces(before), toPiece(raw + gap), ...toPieces(after.slice(gap.length))];
}

const UNCLOSED_PARAGRAPH = /^<p\b(?![^]*<\/p>$)/i;

const isRaw = (node: Node | undefined) => node?.type.name === 'rawBlock';

const isEmptyParagraph = (node: Node) => node.type.name === 'paragraph' && node.childCount === 0;

/**
 * Stands between an article's HTML and the editor's document. The HTML is the master copy: a block that reads
 * as it did when it was loaded is written back as the very text that it came from, and an edited one keeps as much
 * of that text as it can.
 */
export class BodySource {
  #originals: Original[] = [];
  #byNode = new Map<Node, Original>();
  /** Outlives `replace`, since undo can bring back a block from before it. */
  readonly #byWritten = new Map<string, Original>();
  readonly #written = new WeakMap<Node, string>();
  readonly #keepSource = sourceKeeper();

  load(schema: Schema, html: string): Node {
    const pieces = toPieces(html);
    const nodes = pieces.map((piece) => readBlock(schema, piece.html));
    this.#remember(pieces, nodes);
    return schema.node('doc', null, nodes.length > 0 ? nodes : schema.node('paragraph'));
  }

  /** A text as a document, without taking it over. Blocks that are known here are not read again. */
  read(schema: Schema, html: string): Node {
    const known = new Map(this.#originals.map((original) => [original.html, original.node]));
    const nodes = toPieces(html).map((piece) => known.get(piece.html) ?? readBlock(schema, piece.html));
    return schema.topNodeType.create(null, nodes);
  }

  html(document: Node): string {
    return this.#pieces(document)
      .map(({ lead, html, gap }) => lead + html + gap)
      .join('');
  }

  /** Adds to `transaction` the least changes that make its document read as `html`. */
  replace(transaction: Transaction, html: string): void {
    const { doc, selection } = transaction;
    const { parent } = selection.$head;
    const isTypingRaw = isRaw(parent) && !this.#byNode.has(parent);
    const pieces = isTypingRaw ? toPiecesAround(html, writeBlock(parent)) : toPieces(html);
    const current = this.#pieces(doc);
    const texts = (list: Piece[]) => list.map((piece) => toPiece(piece.html).html);

    for (const { from, to, start, end } of differences(texts(current), texts(pieces)).reverse()) {
      const before = doc.children.slice(from, current.length === 0 ? 1 : to);
      const after = pieces.slice(start, end).map((piece) => readBlock(doc.type.schema, piece.html));
      patchBlocks(transaction, doc.resolve(0).posAtIndex(from), before, after);
    }
    this.#remember(pieces, transaction.doc.children);
  }

  #remember(pieces: Piece[], nodes: readonly Node[]): void {
    this.#originals = pieces.map((piece, index) => ({ ...piece, index, node: nodes[index] as Node }));
    this.#byNode = new Map(this.#originals.map((original) => [original.node, original]));
    for (const original of this.#originals) this.#byWritten.set(this.#write(original.node), original);
  }

  #write(node: Node): string {
    const html = this.#written.get(node) ?? writeBlock(node);
    this.#written.set(node, html);
    return html;
  }

  /** Undo, and cut and paste, make new nodes that read like old ones. The one expected here is the likeliest. */
  #originalOf(node: Node, expected: Original | undefined): Original | undefined {
    const same = this.#byNode.get(node);
    if (same) return same;
    const html = this.#write(node);
    const alike = expected && this.#write(expected.node) === html ? expected : this.#byWritten.get(html);
    return alike && isBare(alike.node) === isBare(node) ? alike : undefined;
  }

  /** One piece for each top-level node, but for a new, empty paragraph at the end. */
  #pieces({ children }: Node): Piece[] {
    const present = new Set(children);
    const pieces: Piece[] = [];
    const gone = new Set(this.#originals);
    const edited: (Block & { index: number })[] = [];
    let next = 0;
    let previous: { node: Node; place: Original | undefined } | undefined;

    for (const [index, node] of children.entries()) {
      const expected = this.#originals[next];
      const original = this.#originalOf(node, expected);
      if (index === children.length - 1 && isEmptyParagraph(node) && (!original || original !== expected))
        break;
      // An edited block stands in the place of the original that is gone, and takes over its white space.
      const isCurrent = original && this.#originals[original.index] === original;
      const place = isCurrent ? original : expected && !present.has(expected.node) ? expected : undefined;
      const follows = !!place && place.index === (previous ? (previous.place?.index ?? NaN) + 1 : 0);

      const last = pieces.at(-1);
      if (last && !follows) last.gap ||= '\n';
      // Bare text would run on from a new neighbour that has no end tag either.
      const wouldRunOn = !follows && (isBare(previous?.node) || UNCLOSED_PARAGRAPH.test(last?.html ?? ''));
      const staysBare = isBare(node) && isBare(place?.node) && !wouldRunOn;
      const html =
        original && (staysBare || !isBare(node))
          ? original.html
          : staysBare
            ? writeBlock(node, true)
            : this.#write(node);

      if (original && html === original.html) gone.delete(original);
      else if (!isRaw(node)) edited.push({ node, html, index });
      pieces.push({ lead: place?.lead ?? '', html, gap: place?.gap ?? '' });
      if (place) next = place.index + 1;
      previous = { node, place };
    }

    const kept = this.#keepSource(
      [...gone].filter(({ node }) => !isRaw(node)),
      edited,
    );
    for (const [at, { index }] of edited.entries()) {
      const html = kept[at] as string;
      const after = children[index + 1];
      const wouldRunOn = (isBare(after) || isRaw(after)) && UNCLOSED_PARAGRAPH.test(html);
      if (!wouldRunOn) (pieces[index] as Piece).html = html;
    }
    return pieces;
  }
}
