import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { scratchFile } from '../test/support/scratch';

/** A wrk script that sends these requests in turn. JSON's strings are also Lua's. */
export function wrkScript(requests: { path: string; headers: Record<string, string> }[]): string {
  const raw = requests.map(({ path, headers }) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return `GET ${path} HTTP/1.1\r\nHost: localhost\r\n${lines.join('')}`;
  });
  const file = scratchFile('requests', raw.map((request) => `${request}\r\n\0`).join(''));
  return scratchFile(
    'requests.lua',
    `local requests, at = {}, 0
     for one in io.open(${JSON.stringify(file)}):read('*a'):gmatch('%Z+') do requests[#requests + 1] = one end
     function request() at = at % #requests + 1 return requests[at] end`,
  );
}

export async function requestsPerSecond(url: string, script: string, seconds: number): Promise<number> {
  const { stdout } = await promisify(execFile)('wrk', ['-t1', '-c64', `-d${seconds}s`, '-s', script, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Some requests failed:\n${stdout}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]);
}
