import { createRequire } from 'node:module';
import { setUp } from './setup.mjs';
import { build } from './setup/build.mjs';
import { run } from './setup/processes.mjs';

const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
const args = process.argv.slice(2);

if (hasDisplay) {
  setUp(['redis', 'window']);
  const electron = createRequire(import.meta.url)('electron');
  // Chromium's sandbox refuses to start as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  if (args.includes('--dev')) {
    const env = { ...process.env, ELECTRON_EXEC_PATH: electron };
    run('npx', ['electron-vite', 'dev', '--watch', '--', ...flags], { env });
  } else {
    build();
    run(electron, ['.', ...flags, ...args]);
  }
} else {
  setUp(['redis']);
  build();
  console.error('There is no display, so Rubric runs its web server instead of the window.');
  process.argv.splice(2, 0, 'serve');
  await import('../out/main/cli.js');
}
