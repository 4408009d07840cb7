import { spawn } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { devNull } from 'node:os';

/** Other threads may open a few more descriptors before the process starts. */
const MARGIN = 32;

/**
 * Starts a program that may outlive this one, and shares only its standard input with it. On Linux a child inherits
 * Chromium's sockets, pipes and locks and would hold them open, so each other descriptor is overlaid with the null
 * device. That includes the one on which a missing program would be reported, so the caller makes sure that it exists.
 */
export function spawnApart(
  program: string,
  args: string[],
  { cwd, env, stdin }: { cwd: string; env: NodeJS.ProcessEnv; stdin: number },
) {
  const nothing = openSync(devNull, 'r+');
  const count =
    process.platform === 'linux' ? Math.max(...readdirSync('/proc/self/fd').map(Number)) + MARGIN : 3;
  const stdio = new Array<number>(count).fill(nothing).with(0, stdin);
  const child = spawn(program, args, { cwd, env, detached: true, stdio });
  closeSync(nothing);
  child.unref();
  return child;
}
