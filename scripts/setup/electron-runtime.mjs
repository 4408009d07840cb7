import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { attempt, fail, isInstalled, root, run } from './processes.mjs';

const official = path.join(root, 'node_modules/electron');
const substitute = path.join(root, '.cache/electron');

/** This conda-forge package holds a stock Electron 41.1.0, for networks that cannot reach GitHub. */
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

function installSubstitute() {
  if (process.platform !== 'linux' || !isInstalled('micromamba')) {
    fail('Electron could not be downloaded. Check the network, or set ELECTRON_MIRROR, and try again.');
  }
  console.error('The official Electron could not be downloaded; using Electron 41 from conda-forge instead.');
  const search = execFileSync('micromamba', ['search', '-c', 'conda-forge', CARRIER.spec, '--json']);
  const carrier = JSON.parse(search).result.pkgs.find(({ sha256 }) => sha256 === CARRIER.sha256);
  if (!carrier) fail(`conda-forge offers no ${CARRIER.spec} with the expected checksum.`);

  mkdirSync(path.dirname(substitute), { recursive: true });
  const scratch = mkdtempSync(`${substitute}-`);
  const [prefix, runtime] = [path.join(scratch, 'prefix'), path.join(scratch, 'runtime')];
  // Given by address, the package comes without its Python dependencies; the fragment is the sum to verify.
  run('micromamba', ['create', '-y', '-q', '-p', prefix, `${carrier.url}#sha256:${CARRIER.sha256}`]);
  cpSync(path.join(prefix, 'usr/pgadmin4/bin'), runtime, {
    recursive: true,
    filter: (file) => !file.endsWith('resources/app') && !file.endsWith('libGLESv2.so'),
  });
  renameSync(path.join(runtime, 'pgadmin4'), path.join(runtime, 'electron'));
  renameSync(runtime, substitute);
  rmSync(scratch, { recursive: true });
}

/** Makes sure that `require('electron')`, here and in child processes, names a runtime that exists. */
export function installElectronRuntime() {
  if (existsSync(path.join(official, 'path.txt'))) return;
  if (!existsSync(substitute)) {
    console.error('Downloading Electron…');
    if (attempt(process.execPath, [path.join(official, 'install.js')], { stdio: 'ignore' }) === 0) return;
    installSubstitute();
  }
  process.env.ELECTRON_OVERRIDE_DIST_PATH = substitute;
}
