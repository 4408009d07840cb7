// Compares imports with what the real Hugo and Jekyll build: the system's own, and the Hugo of conda-forge.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setUp } from './setup.mjs';
import { fail, isInstalled, root, run } from './setup/processes.mjs';

const HUGO_VERSION = '0.162';

setUp(['redis', 'generators']);
const prefix = path.join(root, '.cache/generators', `hugo-${HUGO_VERSION}`);
const hugo = path.join(prefix, 'bin/hugo');
if (!existsSync(hugo)) {
  if (!isInstalled('micromamba'))
    fail(`Hugo ${HUGO_VERSION} comes from conda-forge. Install micromamba first.`);
  run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `hugo=${HUGO_VERSION}`]);
}
run(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', '--mode', 'generators', ...process.argv.slice(2)],
  {
    env: { ...process.env, RUBRIC_TEST_HUGO: hugo },
  },
);
