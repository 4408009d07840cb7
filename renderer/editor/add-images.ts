import type { Editor } from '@tiptap/core';
import { storeFile, type StoredFile } from '../media/store-file';
import { notifyFailure } from '../notices';

function removePicture(editor: Editor, address: string): void {
  if (editor.isDestroyed) return;
  const { tr, doc } = editor.state;
  doc.descendants((node, position) => {
    const holdsOnePicture = node.type.name === 'gallery' && node.childCount === 2;
    const isRefused = (holdsOnePicture ? node.child(0) : node).attrs.src === address;
    if (isRefused) tr.deleteRange(tr.mapping.map(position), tr.mapping.map(position + node.nodeSize));
    return !isRefused;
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
