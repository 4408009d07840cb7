import type { Editor, EditorEvents } from '@tiptap/core';
import { chooseFiles, storeFile, type StoredFile } from '../media/store-file';
import { notifyFailure } from '../notices';

function removePicture(editor: Editor, address: string): void {
  if (editor.isDestroyed) return;
  const { tr, doc } = editor.state;
  doc.descendants((node, position) => {
    if (node.attrs.src === address)
      tr.deleteRange(tr.mapping.map(position), tr.mapping.map(position + node.nodeSize));
  });
  editor.view.dispatch(tr);
}

/** Stores the files that are sound, and reports the others. A picture that proves damaged later leaves the text again. */
export async function storeFiles(editor: Editor, files: Blob[]): Promise<StoredFile[]> {
  const refused = new Set<string>();
  function onRefused(address: string) {
    refused.add(address);
    removePicture(editor, address);
  }
  const stored = await Promise.all(files.map((file) => storeFile(file, onRefused).catch(notifyFailure)));
  return stored.flatMap((file) => (file && !refused.has(file.address) ? file : []));
}

/** Stores the files and adds a figure for each at `position`, wherever typing has moved that by then. */
export async function addImages(editor: Editor, files: File[], position: number) {
  const { selection } = editor.state;
  const follow = ({ transaction, appendedTransactions }: EditorEvents['transaction']) => {
    for (const { mapping } of [transaction, ...appendedTransactions]) position = mapping.map(position, -1);
  };
  editor.on('transaction', follow);
  const stored = await storeFiles(editor, files);
  editor.off('transaction', follow);

  const figures = stored
    .filter(({ isPicture }) => isPicture)
    .map(({ address: src }) => ({ type: 'figure', attrs: { src, alt: '' }, content: [{ type: 'caption' }] }));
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

export async function chooseImages(editor: Editor): Promise<void> {
  const files = await chooseFiles({ accept: 'image/*', multiple: true });
  await addImages(editor, files, editor.state.selection.from);
}
