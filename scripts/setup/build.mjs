import { readdirSync } from 'node:fs';
import path from 'node:path';
import { modified, root, run } from './processes.mjs';

const tree = (folder) => [
  folder,
  ...readdirSync(path.join(root, folder), { recursive: true }).map((file) => path.join(folder, file)),
];

/** Builds the app unless the last build is newer than everything that goes into it. */
export function build() {
  const sources = [
    ...['common', 'main', 'preload', 'renderer'].flatMap(tree),
    'package-lock.json',
    'electron.vite.config.mjs',
  ];
  const built = Math.min(modified('out/main/desktop.js'), modified('out/renderer/index.html'));
  if (sources.some((file) => modified(file) > built))
    run('npm', ['run', '--silent', 'build'], { stdio: [0, 2, 2] });
}
