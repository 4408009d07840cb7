// Installs whatever is missing. With nothing to do it takes a few milliseconds.
import { installElectronRuntime } from './setup/electron-runtime.mjs';
import { installNpmPackages } from './setup/npm-packages.mjs';
import { installSystemPackages } from './setup/system-packages.mjs';

/** @param {('redis' | 'window' | 'test' | 'generators' | 'bench' | 'package')[]} purposes */
export function setUp(purposes) {
  installNpmPackages();
  installSystemPackages(purposes);
  if (purposes.includes('window')) installElectronRuntime();
}

if (process.argv[1] === import.meta.filename) setUp(['redis', 'window', 'test']);
