import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');

/** When a file of the project last changed; 0 if it does not exist. */
export const modified = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Runs a program in the project's folder with the terminal attached, and returns its exit status. */
export function attempt(program, args, options = {}) {
  // npm and npx are batch files on Windows, which only a shell can start.
  const shell = process.platform === 'win32' && ['npm', 'npx'].includes(program);
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', shell, ...options }).status ?? 1;
}

/** Like `attempt`, but a failure ends this script with the same status. */
export function run(program, args, options) {
  const status = attempt(program, args, options);
  if (status !== 0) process.exit(status);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

export function isInstalled(program) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), '/usr/sbin'];
  return folders.some((folder) => {
    try {
      accessSync(path.join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** Runs a Node tool that opens windows; on Linux they go to a virtual display. */
export function runWithDisplay(args) {
  if (process.platform !== 'linux') return run(process.execPath, args);
  const env = { ...process.env, WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: 'x11' };
  run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', process.execPath, ...args], { env });
}
