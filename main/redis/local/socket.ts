import { createHash } from 'node:crypto';
import { mkdir, rm, stat, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { RubricError } from '../../../common/errors';

/** The server opens this inside its folder, by a relative path, so that the folder's depth does not matter. */
export const SOCKET_NAME = 'redis.sock';

/** The room for a path in `sockaddr_un` on macOS; Linux has four bytes more. */
const MAX_SOCKET_PATH = 103;

/** The path by which this process reaches the socket: its own, or a short link if that is too long. */
export async function socketFor(folder: string): Promise<string> {
  const socket = path.join(folder, SOCKET_NAME);
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH) return socket;

  const digest = createHash('sha256').update(folder).digest('hex').slice(0, 16);
  const shorter = path.join(tmpdir(), `rubric-${digest}`);
  await mkdir(shorter, { recursive: true, mode: 0o700 });
  if ((await stat(shorter)).uid !== process.getuid?.()) {
    throw new RubricError('refused', `${shorter} belongs to another user. Choose a shorter RUBRIC_DATA_DIR.`);
  }
  return path.join(shorter, SOCKET_NAME);
}

/** Makes a path from `socketFor` lead into the folder. Returns whether it is one that needs a link. */
export async function linkSocket(folder: string, socket: string): Promise<boolean> {
  const target = path.join(folder, SOCKET_NAME);
  if (socket === target) return false;
  await mkdir(path.dirname(socket), { recursive: true, mode: 0o700 });
  await rm(socket, { force: true });
  await symlink(target, socket);
  return true;
}
