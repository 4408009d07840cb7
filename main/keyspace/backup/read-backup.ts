import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import { header, LONGEST_LINE, part, trailer, VERSION, type Header, type Part } from './format';

export interface BackupBatch {
  header: Header;
  parts: Part[];
  /** How much of the file has been read, from 0 to 1. */
  fraction: number;
}

const CHUNK_BYTES = 256 * 1024;

const foreign = () =>
  new RubricError(
    'bad-input',
    'This is not a Rubric backup. Give a file that `rubric backup` wrote, as it wrote it.',
  );
const damaged = (why: string) => new RubricError('bad-input', `The backup is damaged: ${why}.`);

function parseJson(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

function parseHeader(line: Buffer): Header {
  const json = parseJson(line);
  const { data: opening } = header.pick({ format: true, version: true }).safeParse(json);
  if (opening && opening.version > VERSION)
    throw new RubricError(
      'bad-input',
      `This backup has format ${opening.version}, which needs a newer Rubric.`,
    );
  const { data } = header.safeParse(json);
  if (!data) throw foreign();
  return data;
}

/** The whole lines in each chunk of the unpacked file, with their line ends. */
async function* readLines(handle: FileHandle) {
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

  let [begun, begunBytes] = [[] as Buffer[], 0];
  for await (const chunk of unpacked as AsyncIterable<Buffer>) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf('\n', start) + 1) > 0; start = end) {
      const piece = chunk.subarray(start, end);
      lines.push(begun.length > 0 ? Buffer.concat([...begun, piece]) : piece);
      [begun, begunBytes] = [[], 0];
    }
    begun.push(chunk.subarray(start));
    begunBytes += chunk.length - start;
    if (begunBytes > LONGEST_LINE) throw damaged('a line is longer than any that Rubric writes');
    yield { lines, fraction: position / size };
  }
  if (begunBytes > 0) throw damaged('it ends in the middle of a line');
}

/** A backup's parts, a batch at a time. Only a read that reaches the end without a throw has verified the file. */
export async function* readBackup(handle: FileHandle): AsyncGenerator<BackupBatch> {
  const checksum = createHash('sha256');
  let opening: Header | undefined;
  let [number, keys, sealed] = [0, 0, false];

  function parsePart(line: Buffer): Part[] {
    if (sealed) throw damaged('there is more after its checksum');
    const json = parseJson(line);
    const { data } = part.safeParse(json);
    if (data?.key !== undefined) keys++;
    if (data && keys > 0) return [data];

    const { data: seal } = trailer.safeParse(json);
    if (!seal) throw damaged(`line ${number} cannot be read`);
    if (seal.sha256 !== checksum.copy().digest('hex') || seal.keys !== keys)
      throw damaged('its checksum is wrong');
    sealed = true;
    return [];
  }

  try {
    for await (const { lines, fraction } of readLines(handle)) {
      const parts: Part[] = [];
      for (const line of lines) {
        number++;
        if (opening) parts.push(...parsePart(line));
        else opening = parseHeader(line);
        checksum.update(line);
      }
      if (opening) yield { header: opening, parts, fraction };
    }
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw thrown;
    throw message === 'incorrect header check' && !opening ? foreign() : damaged(message);
  }
  if (!opening) throw foreign();
  if (!sealed) throw damaged('it ends before its checksum');
}
