import { Node, type Editor } from '@tiptap/core';
import { NodeSelection, Selection } from '@tiptap/pm/state';
import { galleryHtml } from '../../common/blocks/stored-html';
import { OWN } from './markup';
import { readBlock } from './read-block';

/** Removes a block. The last picture of a gallery takes the gallery with it. */
export function removeBlock(editor: Editor, position: number): boolean {
  const at = editor.state.doc.resolve(position);
  const isLastPicture = at.parent.type.name === 'gallery' && at.parent.childCount === 2;
  return editor
    .chain()
    .focus()
    .setNodeSelection(isLastPicture ? at.before() : position)
    .deleteSelection()
    .run();
}

/** Swaps the picture at `position` in a gallery with its neighbour. */
export function movePicture({ state, view }: Editor, position: number, step: -1 | 1): void {
  const at = state.doc.resolve(position);
  const picture = at.parent.child(at.index());
  const neighbour = at.parent.maybeChild(at.index() + step);
  if (neighbour?.type.name !== 'figure') return;
  const target = position + step * neighbour.nodeSize;
  const tr = state.tr.delete(position, position + picture.nodeSize).insert(target, picture);
  view.dispatch(tr.setSelection(NodeSelection.create(tr.doc, target)));
}

/** Makes a gallery of the picture at `position` and the pictures that directly adjoin it. */
export function gatherPictures({ state, view }: Editor, position: number): void {
  const at = state.doc.resolve(position);
  const isPicture = (index: number) => at.parent.maybeChild(index)?.type.name === 'figure';
  let first = at.index();
  let end = first + 1;
  while (isPicture(first - 1)) first--;
  while (isPicture(end)) end++;
  const { type, attrs, children } = readBlock(state.schema, galleryHtml([]));
  const gallery = type.create(attrs, [...at.parent.children.slice(first, end), ...children]);
  const from = at.posAtIndex(first);
  const tr = state.tr.replaceWith(from, at.posAtIndex(end), gallery);
  view.dispatch(tr.setSelection(Selection.near(tr.doc.resolve(from + gallery.nodeSize - 2))));
  view.focus();
}

function removeSelectedPicture({ editor }: { editor: Editor }): boolean {
  const { selection } = editor.state;
  const isInGallery = selection instanceof NodeSelection && selection.$from.parent.type.name === 'gallery';
  return isInGallery && removeBlock(editor, selection.from);
}

export const Gallery = Node.create({
  name: 'gallery',
  group: 'block',
  content: 'figure* caption',
  isolating: true,
  allowGapCursor: false,
  parseHTML: () => [{ tag: `figure[data-gallery][${OWN}]`, priority: 60 }],
  renderHTML: ({ HTMLAttributes }) => ['figure', { ...HTMLAttributes, 'data-gallery': '' }, 0],
  addKeyboardShortcuts: () => ({ Backspace: removeSelectedPicture, Delete: removeSelectedPicture }),
});
