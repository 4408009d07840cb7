// Release 0.1.0 sent visitors' addresses to Redis, and the append-only file keeps each command as it came. That
// release may run again at any time, so the file itself is asked, and no note is kept of having cleaned it.
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessMissing } from '../../stored-file';
import type { Client } from '../connect';

/** What stands for a visitor today has eight arbitrary bytes. An address or a host name is text. */
const ADDS_AN_ADDRESS = /\npfadd\r\n\$\d+\r\n.*\r\n\$(8\r\n[\da-f.:]{8}|(?!8\r)\d+\r\n[\w.:%-]+)\r\n/i;
const CHUNK_BYTES = 1024 * 1024;
/** More than the pattern spans, so that a command across two chunks is seen. */
const OVERLAP = 2048;

async function holdsAddresses(file: string): Promise<boolean> {
  let text = '';
  for await (const chunk of createReadStream(file, { encoding: 'latin1', highWaterMark: CHUNK_BYTES })) {
    text = text.slice(-OVERLAP) + (chunk as string);
    if (ADDS_AN_ADDRESS.test(text)) return true;
  }
  return false;
}

async function rewriteEnds(redis: Client): Promise<void> {
  while (/aof_rewrite_(in_progress|scheduled):1/.test(await redis.info('persistence'))) await sleep(20);
}

/** A rewrite keeps only the data, in which no address stands. It is awaited, since stopping the server abandons it. */
export async function eraseOldAddresses(redis: Client, folder: string): Promise<void> {
  const names = await readdir(folder, { recursive: true });
  const files = names.filter((name) => /appendonly\.aof(\..*\.aof)?$/.test(name));
  const found = await Promise.all(
    files.map((name) => holdsAddresses(path.join(folder, name)).catch(unlessMissing)),
  );
  if (!found.includes(true)) return;
  await rewriteEnds(redis);
  // With no memory or disk for it, the next start tries again.
  await redis.bgrewriteaof().catch(() => undefined);
  await rewriteEnds(redis);
}
