import { createRequire } from 'node:module';
import type { Tinypool } from 'tinypool';
import { isPictureName, refuseFile } from '../../common/media';
import { pictureFormatOf } from './identify';
import type { PictureJob, PictureOutcome } from './picture-worker';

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

/** WebAssembly never gives memory back, so the worker ends when it has been idle for this long. */
const IDLE_MS = 20_000;

let pool: Promise<Tinypool> | undefined;

/** One worker is enough, as libvips spreads a picture over the cores. It is a built file, also for the tests. */
async function startPool(): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const filename = createRequire(import.meta.url).resolve('#picture-worker');
  return new Tinypool({
    filename,
    name: 'preparePicture',
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
  });
}

const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The one pipeline that every file goes through before it is served. */
export async function prepareFile(name: string, bytes: Buffer, fileName = ''): Promise<PreparedFile> {
  if (!isPictureName(name)) return { full: bytes, forms: {}, fileName };
  const format = pictureFormatOf(bytes) ?? refuseFile(fileName, 'is not a picture.');
  const job: PictureJob = { bytes, format };
  const outcome = (await (await (pool ??= startPool())).run(job)) as PictureOutcome;
  if ('refusal' in outcome) refuseFile(fileName, outcome.refusal);
  const forms = Object.entries(outcome.forms).map(([form, content]) => [form, toBuffer(content)] as const);
  return { ...outcome, full: toBuffer(outcome.full), forms: Object.fromEntries(forms), fileName };
}
