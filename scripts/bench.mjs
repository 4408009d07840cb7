import { setUp } from './setup.mjs';
import { build } from './setup/build.mjs';
import { root, runWithDisplay } from './setup/processes.mjs';

setUp(['redis', 'window', 'test', 'bench']);
build();
const vite = await import('vite');
await vite.build({ root, logLevel: 'warn', build: { ssr: 'bench/main.ts', outDir: 'out/bench' } });
runWithDisplay(['out/bench/main.js', ...process.argv.slice(2)]);
