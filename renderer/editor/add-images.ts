import type { Editor, EditorEvents } from '@tiptap/core';
import { notifyFailure } from '../notices';

export type StoreImage = (image: Blob) => Promise<string>;

/** Stores the files and adds a figure for each at `position`, wherever typing has moved that by then. */
export async function addImages(editor: Editor, storeImage: StoreImage, files: File[], position: number) {
  const { selection } = editor.state;
  const follow = ({ transaction, appendedTransactions }: EditorEvents['transaction']) => {
    for (const { mapping } of [transaction, ...appendedTransactions]) position = mapping.map(position, -1);
  };
  editor.on('transaction', follow);
  const addresses = await Promise.all(files.map((file) => storeImage(file).catch(notifyFailure)));
  editor.off('transaction', follow);

  const figures = addresses
    .filter((src) => typeof src === 'string')
    .map((src) => ({ type: 'figure', attrs: { src, alt: '' }, content: [{ type: 'caption' }] }));
  if (figures.length === 0 || editor.isDestroyed) return;
  // A figure goes beside a block of text, never through the middle of a sentence.
  const { doc } = editor.state;
  const { nodeBefore } = doc.resolve(position);
  // A drop below the text is meant for an empty last line, if there is one.
  const at = doc.resolve(
    position === doc.content.size && nodeBefore?.content.size === 0 && nodeBefore.isTextblock
      ? position - 1
      : position,
  );
  const { parent } = at;
  const depth = parent.type.name === 'caption' ? at.depth - 1 : at.depth;
  const isVacant = at.depth === 1 && parent.type.name === 'paragraph' && parent.childCount === 0;
  const range = isVacant
    ? { from: at.before(), to: at.after() }
    : parent.isTextblock
      ? at.after(depth)
      : position;
  // The cursor goes to the caption, unless the writer has carried on in the meantime.
  const updateSelection = editor.state.selection.eq(selection);
  editor.commands.insertContentAt(range, figures, { updateSelection });
  if (updateSelection) editor.view.focus();
}

export function chooseImages(editor: Editor, storeImage: StoreImage): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    accept: 'image/*',
    multiple: true,
  });
  input.addEventListener('change', () => {
    void addImages(editor, storeImage, [...(input.files ?? [])], editor.state.selection.from);
  });
  input.click();
}
