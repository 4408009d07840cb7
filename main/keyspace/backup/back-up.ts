import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import { unlessRefused } from '../../failures';
import type { Database } from '../../redis/database';
import { unlessMissing } from '../../stored-file';
import type { Task } from '../../task';
import { nameOf } from '../key-names';
import { readInfo } from '../server';
import { tellsMemory, walkMeasured, type Measured } from '../walk';
import { countKeys } from '../../redis/scan';
import { encode, FORMAT, LONGEST_LINE, VERSION, type Header, type Part } from './format';
import { readContents, SLICE_BYTES } from './read-contents';

/** What a key is taken to weigh where the server withholds MEMORY. */
const ASSUMED_BYTES = 128 * 1024;

/** Cuts a batch into runs that are read at once: many small keys, or one large. */
function* runsOf(batch: Measured[]): Generator<Measured[]> {
  let [run, weight] = [[] as Measured[], 0];
  for (const measured of batch) {
    const bytes = measured.bytes || ASSUMED_BYTES;
    if (run.length > 0 && weight + bytes > SLICE_BYTES) {
      yield run;
      [run, weight] = [[], 0];
    }
    run.push(measured);
    weight += bytes;
  }
  yield run;
}

async function createKeyReader(database: Database) {
  const { redis } = database;
  const infos = await Promise.all(database.shards().map(readInfo));
  // Redis 7.4 and Valkey 9 count the hashes that have expiring fields, each under its own name.
  const fieldsExpire = /(subexpiry|keys_with_volatile_items)=[1-9]/.test(JSON.stringify(infos));
  const tellsTime = await redis.pexpiretime('rubric').then(() => true, unlessRefused);

  /** Epoch milliseconds; negative for none. Redis 6.2 tells only the time that is left. */
  async function expiryOf(key: Buffer): Promise<number> {
    if (tellsTime) return redis.pexpiretime(key);
    const left = await redis.pttl(key);
    return left < 0 ? left : Date.now() + left;
  }

  return async function* linesOf(measured: Measured): AsyncGenerator<string> {
    const key = Buffer.from(measured.key, 'latin1');
    const expiresAt = measured.expires ? await expiryOf(key) : -1;
    if (expiresAt === -2) return;
    let opening: Partial<Part> = {
      key: encode(key),
      expiresAt: expiresAt < 0 ? undefined : expiresAt,
    };
    for await (const content of readContents(database, key, measured, { fieldsExpire })) {
      const line = `${JSON.stringify({ ...opening, content })}\n`;
      if (Buffer.byteLength(line) > LONGEST_LINE)
        throw new RubricError('bad-input', `${nameOf(key)} has an entry too large for a backup.`);
      yield line;
      opening = {};
    }
  };
}

/** Writes every key to a file. The file appears, or replaces an older one, only once it is whole and on disk. */
export async function backUp(database: Database, { file }: { file: string }, task: Task) {
  const [folder, existing] = await Promise.all([stat(path.dirname(file)), stat(file).catch(unlessMissing)]);
  if (!folder.isDirectory() || existing?.isFile() === false)
    throw new RubricError('bad-input', `${file} cannot be a backup. Give the name of a file in a folder.`);

  const [withMemory, linesOf, expected] = await Promise.all([
    tellsMemory(database),
    createKeyReader(database),
    countKeys(database),
  ]);
  let keys = 0;

  async function* body(): AsyncGenerator<string> {
    const createdAt = new Date().toISOString();
    const header: Header = { format: FORMAT, version: VERSION, cluster: database.cluster, createdAt };
    yield `${JSON.stringify(header)}\n`;
    for await (const batch of walkMeasured(database, withMemory)) {
      for (const run of runsOf(batch)) {
        const readers = run.map(linesOf);
        const firsts = await Promise.all(readers.map((reader) => reader.next()));
        let text = '';
        for (const [index, reader] of readers.entries()) {
          if (firsts[index]?.done !== false) continue;
          keys++;
          text += firsts[index].value;
          for await (const line of reader) {
            yield text + line;
            text = '';
          }
        }
        yield text;
      }
      task.report({ message: `${counted(keys, 'key')} saved`, fraction: Math.min(keys / expected, 1) });
    }
  }

  async function* sealed(): AsyncGenerator<Buffer> {
    const checksum = createHash('sha256');
    for await (const text of body()) {
      const bytes = Buffer.from(text);
      checksum.update(bytes);
      yield bytes;
    }
    yield Buffer.from(`${JSON.stringify({ keys, sha256: checksum.digest('hex') })}\n`);
  }

  const unfinished = `${file}.${randomUUID()}.partial`;
  try {
    const output = createWriteStream(unfinished, { flags: 'wx', mode: 0o600, flush: true });
    await pipeline(sealed, createGzip({ level: 3 }), output, { signal: task.signal });
    await rename(unfinished, file);
  } finally {
    await rm(unfinished, { force: true });
  }
  return { keys, bytes: (await stat(file)).size };
}
