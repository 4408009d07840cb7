import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import {
  FORMAT,
  headerFormat,
  LONGEST_LINE,
  part,
  trailer,
  type Header,
  type Part,
  type Trailer,
} from './format';
import { privateKeyFilter } from './private-keys';

export interface BackupBatch {
  header: Header;
  parts: Part[];
  /** How much of the file has been read, from 0 to 1. */
  fraction: number;
}

/** A batch this small is done with before the garbage collector has to move it. */
const CHUNK_BYTES = 64 * 1024;

const foreign = () =>
  new RubricError(
    'bad-input',
    'This is not a Rubric backup. Give a file that `rubric backup` wrote, as it wrote it.',
  );
const damaged = (why: string) => new RubricError('bad-input', `The backup is damaged: ${why}.`);

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export class NewerBackupError extends RubricError {}

function parseHeader(line: string): Header {
  const json = parseJson(line) as { format?: unknown } | null | undefined;
  if (json?.format !== FORMAT) throw foreign();
  const reading = headerFormat.read(json);
  if (reading.problem === 'newer') throw new NewerBackupError('bad-input', reading.message);
  if (reading.problem) throw new RubricError('bad-input', reading.message);
  return reading.value;
}

/** The unpacked file in blocks of whole lines. */
async function* readBlocks(handle: FileHandle) {
  const { size } = await handle.stat();
  let position = 0;
  // A file stream would close the handle when it is destroyed, and the handle is read twice.
  async function* chunks() {
    for (;;) {
      const { buffer, bytesRead } = await handle.read(
        Buffer.allocUnsafe(CHUNK_BYTES),
        0,
        CHUNK_BYTES,
        position,
      );
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }
  const unpacked = pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);

  let begun: Buffer[] = [];
  let begunBytes = 0;
  for await (const chunk of unpacked as AsyncIterable<Buffer>) {
    const end = chunk.lastIndexOf('\n') + 1;
    if (end > 0) {
      yield { block: Buffer.concat([...begun, chunk.subarray(0, end)]), fraction: position / size };
      begun = [];
      begunBytes = 0;
    }
    begun.push(chunk.subarray(end));
    begunBytes += chunk.length - end;
    if (begunBytes > LONGEST_LINE) throw damaged('a line is longer than any that Rubric writes');
  }
  if (begunBytes > 0) throw damaged('it ends in the middle of a line');
}

/** A backup's parts, a batch at a time. Only a read that reaches the end without a throw has verified the file. */
export async function* readBackup(handle: FileHandle): AsyncGenerator<BackupBatch> {
  const checksum = createHash('sha256');
  let opening: Header | undefined;
  let number = 0;
  let keys = 0;
  let isRestored: (part: Part) => boolean = () => true;
  let ending: Trailer | undefined;

  try {
    for await (const { block, fraction } of readBlocks(handle)) {
      const parts: Part[] = [];
      for (const line of block.toString('utf8', 0, block.length - 1).split('\n')) {
        number++;
        if (ending) throw damaged('there is more after its checksum');
        if (!opening) {
          opening = parseHeader(line);
          isRestored = privateKeyFilter(opening);
          continue;
        }
        const json = parseJson(line);
        const { data } = part.safeParse(json);
        if (data?.key !== undefined) keys++;
        if (data && keys > 0) parts.push(data);
        else if (!(ending = trailer.safeParse(json).data)) throw damaged(`line ${number} cannot be read`);
      }
      checksum.update(ending ? block.subarray(0, block.lastIndexOf('\n', -2) + 1) : block);
      if (opening) yield { header: opening, parts: parts.filter(isRestored), fraction };
    }
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw thrown;
    throw message === 'incorrect header check' && !opening ? foreign() : damaged(message);
  }
  if (!opening) throw foreign();
  if (!ending) throw damaged('it ends before its checksum');
  if (ending.sha256 !== checksum.digest('hex') || ending.keys !== keys)
    throw damaged('its checksum is wrong');
}
