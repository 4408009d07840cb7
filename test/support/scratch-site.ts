import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './scratch';

/** A new folder that holds these files. */
export function scratchSite(files: Record<string, string | Uint8Array>, folder = scratchFolder()): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Starts as a PNG does, which is all that the store asks of an image. */
export const png = (rest: string) => Buffer.from(`\x89PNG${rest}`, 'latin1');
