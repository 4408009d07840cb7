import { realpathSync } from 'node:fs';
import path from 'node:path';
import { MANIFEST } from '../export/layout';
import { readInside } from './files';
import { readExport } from './rubric-export';
import type { SourceEntry } from './source';

/** In ISO 8601, which sorts as text. The manifest is checked when its export is read. */
function createdAt(folder: string): string {
  const root = realpathSync.native(folder);
  const manifest = readInside(root, path.join(root, MANIFEST), 1e6).toString();
  return /"createdAt":\s*"([^"]*)"/.exec(manifest)?.[1] ?? '';
}

/** Reads the newest of several exports, and names the others. */
export function* readNewestExport(folders: string[]): Generator<SourceEntry> {
  const dated = folders.map((folder) => ({ folder, time: createdAt(folder) }));
  const [newest, ...older] = dated.sort((left, right) => right.time.localeCompare(left.time));
  if (!newest) return;
  for (const { folder } of older) {
    const reason = `It is an older export than ${newest.folder}, which was read. To import it, give this file.`;
    yield { skipped: { item: path.join(folder, MANIFEST), reason } };
  }
  yield* readExport(newest.folder);
}
