import { isPictureName, refuseFile } from '../../common/media';
import { unlessBadInput } from '../failures';
import { inWorker } from '../in-worker';
import { pictureFormatOf } from './identify';
import type { preparePicture } from './picture-worker';
import { salvage } from './strip-metadata';

/** A file as it is stored and served. A download has no size in pixels and no forms. */
export interface PreparedFile {
  full: Buffer;
  width?: number;
  height?: number;
  forms: Record<string, Buffer>;
  /** What it was called when it was added, or empty. */
  fileName: string;
  /** When it was first added, if not now. */
  added?: number;
}

/** One thread is enough, as libvips spreads a picture over the cores. */
const prepareInWorker = inWorker<typeof preparePicture>('#picture-worker', 'preparePicture');

const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The one pipeline that every file goes through before it is served. */
export async function prepareFile(name: string, bytes: Buffer, fileName = ''): Promise<PreparedFile> {
  if (!isPictureName(name)) return { full: bytes, forms: {}, fileName };
  const format = pictureFormatOf(bytes) ?? refuseFile(fileName, 'is not a picture.');
  const outcome = await prepareInWorker({ bytes, format });
  if ('refusal' in outcome) refuseFile(fileName, outcome.refusal);
  const forms = Object.entries(outcome.forms).map(([form, content]) => [form, toBuffer(content)] as const);
  return { ...outcome, full: toBuffer(outcome.full), forms: Object.fromEntries(forms), fileName };
}

/**
 * For a file that a site has had already. 0.1.0 took pictures that are refused now, and readers saw them, so those only
 * lose their metadata.
 */
export async function prepareKnownFile(name: string, bytes: Buffer, fileName = ''): Promise<PreparedFile> {
  try {
    return await prepareFile(name, bytes, fileName);
  } catch (error) {
    unlessBadInput(error);
    const format = pictureFormatOf(bytes);
    const full = format && salvage(bytes, format);
    if (!full) throw error;
    return { full, forms: {}, fileName };
  }
}
