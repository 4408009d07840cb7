// Redis takes no lock on its files, but it works inside their folder. So the system can tell which server has a
// folder open, whoever started it and whatever has become of its socket.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';

export interface RunningServer {
  pid: number;
  /** As its process title gives it; `undefined` for a server that listens on a port. */
  socket?: string;
}

interface Process {
  pid: number;
  title: string;
}

const run = promisify(execFile);

function processesFromProc(folder: string): Process[] {
  const wanted = statSync(folder);
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const { dev, ino } = statSync(`/proc/${pid}/cwd`);
        if (dev !== wanted.dev || ino !== wanted.ino) return [];
        return {
          pid: Number(pid),
          title: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' '),
        };
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
}

/** lsof and ps both end with status 1 when they find nothing. */
function unlessNoneFound(error: unknown) {
  if ((error as { code?: unknown }).code !== 1) throw error;
  return error as { stdout: string };
}

async function processesFromLsof(folder: string): Promise<Process[]> {
  const found = await run('lsof', ['-t', '-a', '-d', 'cwd', folder]).catch(unlessNoneFound);
  const processes = (found.stdout.match(/\d+/g) ?? []).map(async (pid) => {
    const { stdout } = await run('ps', ['-ww', '-o', 'command=', '-p', pid]).catch(unlessNoneFound);
    return { pid: Number(pid), title: stdout };
  });
  return Promise.all(processes);
}

export async function serversIn(folder: string): Promise<RunningServer[]> {
  const processes =
    process.platform === 'linux' ? processesFromProc(folder) : await processesFromLsof(folder);
  return processes
    .filter(({ title }) => /^\S*(redis|valkey)-server\s/.test(title))
    .map(({ pid, title }) => ({ pid, socket: /unixsocket[: ](.*?\.sock)\b/.exec(title)?.[1] }));
}
