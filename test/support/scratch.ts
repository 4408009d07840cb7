import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const root = mkdtempSync(path.join(process.env.RUBRIC_TEST_SCRATCH ?? tmpdir(), 'rubric-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new empty folder, removed when the run ends. */
export const scratchFolder = () => mkdtempSync(path.join(root, 't'));

export function scratchFile(name: string, content: string | Uint8Array): string {
  const file = path.join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}
