import { isPictureName, refuseIfTooLarge } from '../../common/media';
import { api, codeOf } from '../api';
import { notifyFailure } from '../notices';

export interface StoredFile {
  address: string;
  fileName: string;
  bytes: number;
  isPicture: boolean;
}

/** A Blob would travel as a multipart form, which holds up the main process while it is parsed. */
function toBase64(content: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(new Error('The file could not be read.'));
    reader.readAsDataURL(content.slice());
  });
}

/**
 * Hands a file to the main process, and gives its address at once. A picture that then turns out to be damaged is
 * reported, and `onRefused` takes it out of wherever it was put.
 */
export async function storeFile(content: Blob, onRefused: (address: string) => void): Promise<StoredFile> {
  const fileName = content instanceof File ? content.name : '';
  // Before it is copied to the main process.
  refuseIfTooLarge(content.size, fileName);
  const address = await api.media.add({ base64: await toBase64(content), fileName });
  // Preparing takes every core, so the picture is shown first.
  const shown = Object.assign(new Image(), { src: address })
    .decode()
    .catch(() => undefined);
  shown
    .then(() => api.media.prepared({ address }))
    .catch((error: unknown) => {
      notifyFailure(error);
      // After any other failure it is prepared again when its article is sent.
      if (codeOf(error) === 'bad-input') onRefused(address);
    });
  return { address, fileName, bytes: content.size, isPicture: isPictureName(address) };
}

export function chooseFiles(options: { accept?: string; multiple?: boolean }): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', ...options });
  return new Promise((resolve) => {
    input.addEventListener('change', () => resolve([...(input.files ?? [])]));
    input.click();
  });
}
