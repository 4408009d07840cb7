import type { Editor, EditorEvents } from '@tiptap/core';
import { closeHistory } from '@tiptap/pm/history';
import { Fragment, type Node } from '@tiptap/pm/model';
import { Selection, type Transaction } from '@tiptap/pm/state';
import { galleryAround } from './captioned';
import { readBlock } from './read-block';

const isEmptyParagraph = (node?: Node | null) => node?.type.name === 'paragraph' && node.childCount === 0;

/** A block goes beside a block of text or in place of an empty one, never through the middle of a sentence. */
function rangeFor(doc: Node, position: number, blocks: Node[]): { from: number; to: number } {
  const point = (at: number) => ({ from: at, to: at });
  // A drop below the text is meant for an empty last line, if there is one.
  const at = doc.resolve(
    position === doc.content.size && isEmptyParagraph(doc.lastChild) ? position - 1 : position,
  );
  const gallery = galleryAround(at);
  if (gallery && blocks.every(({ type }) => type.name === 'figure')) {
    const caption = gallery.node.childCount - 1;
    return point(at.posAtIndex(Math.min(at.indexAfter(gallery.depth), caption), gallery.depth));
  }
  if (isEmptyParagraph(at.parent) && at.node(-1).type.name !== 'listItem')
    return { from: at.before(), to: at.after() };
  // Where they are not allowed, as inside a picture or between a table's rows, they go after what is there.
  const fits = (depth: number) =>
    at.node(depth).canReplace(at.indexAfter(depth), at.indexAfter(depth), Fragment.from(blocks));
  let { depth } = at;
  while (depth > 0 && !fits(depth)) depth--;
  return point(at.after(depth + 1));
}

/** A picture is likely to get a caption next. After a card, the text goes on. */
function moveCursorAfter(tr: Transaction, end: number, last: Node): void {
  const hasCaption = last.type.name === 'figure' || last.type.name === 'gallery';
  const at = tr.doc.resolve(end);
  const paragraph = tr.doc.type.schema.node('paragraph');
  const needsLine = !hasCaption && !isEmptyParagraph(at.nodeAfter);
  if (needsLine && at.parent.canReplaceWith(at.index(), at.index(), paragraph.type))
    tr.insert(end, paragraph);
  tr.setSelection(Selection.near(tr.doc.resolve(end), hasCaption ? -1 : 1)).scrollIntoView();
}

/** Adds blocks, each given as its stored HTML, as one step of the undo history. */
export function placeBlocks(
  tr: Transaction,
  position: number,
  htmls: string[],
  moveCursor = true,
): Transaction {
  const blocks = htmls.map((html) => readBlock(tr.doc.type.schema, html));
  const last = blocks.at(-1);
  if (!last) return tr;
  const { from, to } = rangeFor(tr.doc, position, blocks);
  const stepsBefore = tr.steps.length;
  closeHistory(tr).replaceWith(from, to, blocks);
  if (moveCursor) moveCursorAfter(tr, tr.mapping.slice(stepsBefore).map(to), last);
  return tr;
}

/** The same for blocks that take a while. They go to `position`, wherever typing has moved that by then. */
export async function addBlocks(editor: Editor, position: number, coming: Promise<string[]>): Promise<void> {
  const { selection } = editor.state;
  const follow = ({ transaction, appendedTransactions }: EditorEvents['transaction']) => {
    for (const { mapping } of [transaction, ...appendedTransactions]) position = mapping.map(position, -1);
  };
  editor.on('transaction', follow);
  const htmls = await coming.finally(() => editor.off('transaction', follow));
  if (editor.isDestroyed) return;
  // The cursor stays where it is if the writer has carried on in the meantime.
  const moveCursor = editor.state.selection.eq(selection);
  editor.view.dispatch(placeBlocks(editor.state.tr, position, htmls, moveCursor));
  if (moveCursor) editor.view.focus();
}
