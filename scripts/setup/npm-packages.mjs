import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { modified, root, run } from './processes.mjs';

const STAMP = 'node_modules/.installed';

export function installNpmPackages() {
  if (modified(STAMP) >= modified('package-lock.json')) return;
  console.error('Installing npm packages…');
  const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error'];
  run('npm', args, { stdio: [0, 2, 2] });
  writeFileSync(path.join(root, STAMP), '');
}
