import { setUp } from './setup.mjs';
import { build } from './setup/build.mjs';
import { runWithDisplay } from './setup/processes.mjs';

setUp(['redis', 'window', 'test']);
build();
runWithDisplay(['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
