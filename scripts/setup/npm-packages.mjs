import { statSync } from 'node:fs';
import path from 'node:path';
import { root, run } from './processes.mjs';

const modified = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installNpmPackages() {
  // npm writes its hidden lock file last, so an older one means the project's has changed since.
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return;
  console.error('Installing npm packages…');
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);
}
