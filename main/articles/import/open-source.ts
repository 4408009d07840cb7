import { existsSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import path from 'node:path';
import { MANIFEST } from '../export/layout';
import { refuse } from './item-faults';
import type { Source } from './source';

async function firstCharacters(file: string): Promise<string> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read().finally(() => handle.close());
  return buffer.toString('utf8', 0, bytesRead).trimStart();
}

/** Picks the reader for a path, and fails at once if there is none. Only that reader's libraries are loaded. */
export async function openSource(given: string): Promise<Source> {
  const found = await stat(given);
  if (!found.isDirectory() && !found.isFile()) refuse(`${given} is neither a file nor a folder.`);

  const folder = path.basename(given) === MANIFEST ? path.dirname(given) : given;
  if (existsSync(path.join(folder, MANIFEST))) return (await import('./rubric-export')).readExport(folder);
  if (found.isDirectory() || /\.(md|markdown|html)$/i.test(given))
    return (await import('./markdown/folder')).readMarkdown(given);

  const start = await firstCharacters(given);
  if (/^[{[]/.test(start) || /\.json$/i.test(given)) return (await import('./ghost')).readGhost(given);
  if (start.startsWith('<') || /\.xml$/i.test(given))
    return (await import('./wordpress')).readWordPress(given);
  return refuse(
    start.startsWith('PK') || /\.(gz|tgz|zip)$/i.test(given)
      ? `${given} is an archive. Unpack it first.`
      : `${given} is not a WordPress export, a Ghost export or Markdown.`,
  );
}
