import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from '../test/support/cli';

const REPORT_PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs a whole `rubric` command, and gives its JSON result, its time and its peak memory. */
export async function measureCommand({ url }: { url: string }, ...args: string[]) {
  const start = performance.now();
  const words = ['--import', REPORT_PEAK_MEMORY, CLI, ...args, '--redis', url, '--json'];
  // A process's peak starts at its parent's size, so a small shell stands between.
  const inShell = ['-c', '"$@"; exit', 'sh', process.execPath, ...words];
  const { stdout, stderr } = await promisify(execFile)('sh', inShell, { maxBuffer: Infinity });
  const time = performance.now() - start;
  return {
    result: JSON.parse(stdout) as Record<string, unknown>,
    time,
    megabytes: (Number(stderr) * 1024) / 1e6,
  };
}
