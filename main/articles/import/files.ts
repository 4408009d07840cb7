// Readers run in a worker thread or the command line, where synchronous calls are several times faster for small files.
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { refuse } from './item-faults';

/** A regular file's bytes. A link may not lead out of `root`, which is itself a real path. */
export function readInside(root: string, file: string, mostBytes: number): Buffer {
  const real = realpathSync.native(file);
  if (!real.startsWith(path.join(root, path.sep))) refuse('It lies outside the imported folder.');
  const found = statSync(real);
  if (!found.isFile()) refuse('It is not a file.');
  if (found.size > mostBytes) refuse(`It is larger than ${mostBytes / 1e6} MB.`);
  return readFileSync(real);
}

/** What is below a folder, in order, as paths from `root` with forward slashes. Links to folders are not followed. */
export function listFiles(
  root: string,
  folder: string,
  enters: (folder: string) => boolean = () => true,
): string[] {
  const entries = readdirSync(path.join(root, folder), { withFileTypes: true });
  return entries
    .filter(({ name }) => !name.startsWith('.'))
    .sort((left, right) => (left.name < right.name ? -1 : 1))
    .flatMap((entry) => {
      const name = path.posix.join(folder, entry.name);
      if (!entry.isDirectory()) return name;
      return enters(name) ? listFiles(root, name, enters) : [];
    });
}

const decoder = new TextDecoder('utf-8', { fatal: true });

export function decodeText(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    return refuse('The text is not UTF-8. Save the file as UTF-8.');
  }
}
