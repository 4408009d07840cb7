import { stat } from 'node:fs/promises';
import type { Source } from './source';
import { readWordPress } from './wordpress';

/** Picks the reader for a path, and fails at once if there is nothing there. */
export async function openSource(path: string): Promise<Source> {
  await stat(path);
  return readWordPress(path);
}
