import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';
import { RubricError } from '../../common/errors';
import { dataFolder } from '../data-folder';
import { socketUrl } from './address';
import { connect, type Client } from './connect';
import type { Database } from './database';
import type { ConnectionSettings } from './settings';
import { spawnApart } from './spawn-apart';

/** Each process that uses the server holds one connection of this name. A crash releases it too. */
const LEASE = 'rubric-lease';

/** The room for a path in `sockaddr_un` on macOS; Linux has four bytes more. */
const MAX_SOCKET_PATH = 103;

const PROGRAMS = ['redis-server', 'valkey-server'];

async function socketFor(folder: string): Promise<string> {
  const socket = path.join(folder, 'redis.sock');
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH) return socket;

  const shorter = path.join(
    tmpdir(),
    `rubric-${createHash('sha256').update(folder).digest('hex').slice(0, 16)}`,
  );
  await mkdir(shorter, { recursive: true, mode: 0o700 });
  if ((await stat(shorter)).uid !== process.getuid?.()) {
    throw new RubricError('refused', `${shorter} belongs to another user. Choose a shorter RUBRIC_DATA_DIR.`);
  }
  return path.join(shorter, 'redis.sock');
}

/** Starting and stopping are serialised between processes, or two servers could append to one file. */
async function exclusively<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(folder, {
    lockfilePath: path.join(folder, 'start.lock'),
    stale: 5000,
    retries: { retries: 2400, factor: 1, minTimeout: 50 },
    // A lock lost while the machine slept guards nothing any more, and is no reason to crash.
    onCompromised: () => undefined,
  });
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

async function spawnServer(folder: string, socket: string) {
  const settings = {
    port: '0',
    unixsocket: socket,
    unixsocketperm: '600',
    dir: folder,
    appendonly: 'yes',
    appendfsync: 'always',
    save: '',
    logfile: 'redis.log',
    loglevel: 'warning',
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  for (const program of PROGRAMS) {
    const installed = await promisify(execFile)(program, ['--version']).catch(() => undefined);
    if (installed) return spawnApart(program, args);
  }
  throw new RubricError(
    'offline',
    'No Redis server is installed. Get one with "sudo apt install redis-server", "sudo dnf install valkey" or "brew install redis", or connect to one elsewhere.',
  );
}

/** A server that is only slow to answer must not be taken for gone, or a second one would open its files. */
function unlessAbsent(error: unknown): undefined {
  const { code = '' } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
  if (!['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'CLOSED'].includes(code)) throw error;
  return undefined;
}

/** Connects to the server that is running, left by a crash or shared with another process, or starts it. */
async function reach(folder: string, socket: string): Promise<Client> {
  const attempt = () => connect({ url: socketUrl(socket) }).catch(unlessAbsent);
  let client = await attempt();
  if (client) return client;

  const server = await spawnServer(folder, socket);
  while (!(client = await attempt())) {
    if (server.exitCode !== null || server.signalCode !== null) {
      const log = await readFile(path.join(folder, 'redis.log'), 'utf8').catch(() => '');
      const reason = log.trim().split('\n').at(-1) ?? '';
      throw new RubricError('offline', `The local Redis in ${folder} did not start. ${reason}`);
    }
    await sleep(5);
  }
  return client;
}

/** Takes a lease on the server, starts it again if it dies, and stops it with the last lease. */
async function leaseServer(folder: string, socket: string): Promise<() => Promise<void>> {
  let lease: Client;
  let leaving = false;

  const take = () =>
    exclusively(folder, async () => {
      if (leaving) return;
      lease = await reach(folder, socket);
      await lease.client('SETNAME', LEASE);
      lease.once('close', () => {
        lease.disconnect();
        void retake();
      });
    });
  const retake = async () => {
    while (
      !leaving &&
      !(await take().then(
        () => true,
        () => false,
      ))
    )
      await sleep(1000);
  };
  await take();

  return () => {
    leaving = true;
    return exclusively(folder, async () => {
      const clients = String(await lease.client('LIST').catch(() => ''));
      // SHUTDOWN has no reply: the server syncs its file and closes the connection.
      if (clients.split(` name=${LEASE} `).length === 2) await lease.shutdown().catch(() => undefined);
      else await lease.quit().catch(() => undefined);
      lease.disconnect();
    });
  };
}

/** The private server: no TCP port, every write synced to disk, shared by all of this user's Rubric processes. */
export async function openLocalDatabase(open: (settings: ConnectionSettings) => Promise<Database>) {
  const folder = path.join(dataFolder(), 'redis');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const socket = await socketFor(folder);
  const leave = await leaseServer(folder, socket);
  try {
    const database = await open({ url: socketUrl(socket) });
    database.beforeClose(leave);
    return database;
  } catch (error) {
    await leave();
    throw error;
  }
}
