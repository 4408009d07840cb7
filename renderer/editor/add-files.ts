import type { Editor } from '@tiptap/core';
import { downloadHtml, galleryHtml, pictureHtml, type Width } from '../../common/blocks/stored-html';
import { chooseFromLibrary } from '../media/choose-from-library';
import { chooseFiles, type StoredFile } from '../media/store-file';
import { storeFiles } from './add-images';
import { addBlocks } from './place-blocks';

interface Placing {
  /** The cursor's, unless given. */
  position?: number;
  /** How pictures are shown. */
  layout?: Width | 'gallery';
}

/** Pictures become figures, and other files downloads. */
function blocksFor(files: StoredFile[], layout: Placing['layout']): string[] {
  if (layout !== 'gallery')
    return files.map((file) =>
      file.isPicture ? pictureHtml({ src: file.address, width: layout }) : downloadHtml(file),
    );
  const pictures = files.filter(({ isPicture }) => isPicture).map(({ address }) => ({ src: address }));
  const downloads = files.filter(({ isPicture }) => !isPicture).map(downloadHtml);
  return pictures.length > 0 ? [galleryHtml(pictures), ...downloads] : downloads;
}

function addStored(editor: Editor, coming: Promise<StoredFile[]>, { position, layout }: Placing = {}): void {
  const blocks = coming.then((files) => blocksFor(files, layout));
  void addBlocks(editor, position ?? editor.state.selection.to, blocks);
}

export const addFiles = (editor: Editor, files: File[], placing?: Placing) =>
  addStored(editor, storeFiles(editor, files), placing);

export const choosePictures = (editor: Editor, placing?: Placing) =>
  void chooseFiles({ accept: 'image/*', multiple: true }).then((files) => addFiles(editor, files, placing));

/** Here a picture is offered for download too. Readers get its clean form, whose size is not known yet. */
export function chooseDownloads(editor: Editor): void {
  void chooseFiles({ multiple: true }).then((files) => {
    const blocks = storeFiles(editor, files).then((stored) =>
      stored.map((file) => downloadHtml(file.isPicture ? { ...file, bytes: undefined } : file)),
    );
    return addBlocks(editor, editor.state.selection.to, blocks);
  });
}

export const addFromLibrary = (editor: Editor) =>
  void chooseFromLibrary().then((files) => addStored(editor, Promise.resolve(files)));
