import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './setup/processes.mjs';

const read = (...parts) => readFileSync(path.join(root, ...parts), 'utf8');

/** Vite lists what it bundles; the lock file lists what the main process loads from node_modules. */
export function writeThirdPartyLicences() {
  const shipped = Object.entries(JSON.parse(read('package-lock.json')).packages).filter(
    ([folder, { dev }]) => folder && !dev && existsSync(path.join(root, folder)),
  );
  const sections = shipped.map(([folder, { version, license = 'see below' }]) => {
    const files = readdirSync(path.join(root, folder), { withFileTypes: true });
    const texts = files.filter((file) => file.isFile() && /licen[sc]e|notice|copying/i.test(file.name));
    const heading = `## ${folder.split('node_modules/').at(-1)} - ${version} (${license})`;
    return [heading, ...texts.map(({ name }) => read(folder, name).trim())].join('\n\n');
  });
  writeFileSync(
    path.join(root, 'out/third-party-licences.md'),
    [read('out/renderer/licences.md'), read('out/main/licences.md'), ...sections].join('\n\n'),
  );
}
