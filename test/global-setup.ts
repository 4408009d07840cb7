import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Vitest ends its workers without their exit handlers, so their scratch folders live in one that it removes. */
export function setup() {
  const folder = mkdtempSync(path.join(tmpdir(), 'rt-'));
  process.env.RUBRIC_TEST_SCRATCH = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
