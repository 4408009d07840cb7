import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from '../test/support/cli';

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>process.stderr.write(JSON.stringify(process.resourceUsage())+`\\n`))';

/** Runs a whole `rubric` command, and gives its JSON result, its time, its processor time and its peak memory. */
export async function measureCommand({ url }: { url: string }, ...args: string[]) {
  const start = performance.now();
  const words = ['--import', REPORT_USAGE, CLI, ...args, '--redis', url, '--json'];
  // A process's peak starts at its parent's size, so a small shell stands between.
  const inShell = ['-c', '"$@"; exit', 'sh', process.execPath, ...words];
  const { stdout, stderr } = await promisify(execFile)('sh', inShell, { maxBuffer: Infinity });
  const time = performance.now() - start;
  // Worker threads report too, and the main thread comes last.
  const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return {
    result: JSON.parse(stdout) as Record<string, unknown>,
    time,
    cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000,
    megabytes: (usage.maxRSS * 1024) / 1e6,
  };
}
