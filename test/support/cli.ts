import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from './scratch';

/** The built command. Tests and benchmarks run from the project's folder. */
export const CLI = path.resolve('out/main/cli.js');

interface CliOptions {
  /** Without it the command uses the local server in `dataFolder`. */
  url?: string;
  dataFolder?: string;
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
}

export function spawnRubric(args: string[], { url, dataFolder = scratchFolder(), env }: CliOptions = {}) {
  return spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, REDIS_URL: url, RUBRIC_DATA_DIR: dataFolder, ...env },
  });
}

export async function rubric(args: string[], options: CliOptions = {}) {
  const child = spawnRubric(args, options);
  child.stdin.on('error', () => undefined).end(options.input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status: child.exitCode, stdout, stderr };
}

/** The parsed result of a command that must succeed. */
export async function rubricJson<Result = Record<string, unknown>>(args: string[], options: CliOptions = {}) {
  const { status, stdout, stderr } = await rubric([...args, '--json'], options);
  if (status !== 0) throw new Error(`rubric ${args.join(' ')} ended with ${String(status)}: ${stderr}`);
  return JSON.parse(stdout) as Result;
}
