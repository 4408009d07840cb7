import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { RubricError } from '../../../common/errors';
import { LONGEST_LINE } from '../formats/line';

export const CHUNK_BYTES = 96 * 1024;

/** Cuts bytes into lines. Of a line that is too long only enough is kept for the parser to refuse it. */
export function createLineSplitter() {
  const decoder = new StringDecoder();
  let rest = '';
  return {
    push(chunk: Buffer): string[] {
      // A writer that keeps its position after a truncation leaves zeros before its next line.
      let text = (rest + decoder.write(chunk)).replace(/^[\0\ufeff]+(?=[^\0])/, '');
      if (text.includes('\r')) text = text.replace(/\r\n|\r(?!$)/g, '\n');
      const lines = text.split('\n');
      const last = lines.pop() ?? '';
      rest = last.slice(0, LONGEST_LINE + 1);
      return lines;
    },
    /** The last line, if no newline has ended it. */
    rest: () => rest.replace(/\r$/, ''),
  };
}

/** The bytes as they come, or unpacked if they are gzip, whatever the file is called. */
export async function* unpacked(name: string, source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all() {
    try {
      yield first.value as Buffer;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } finally {
      await chunks.return?.();
    }
  }
  if (first.value[0] !== 0x1f || first.value[1] !== 0x8b) return yield* all();
  try {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    // The source may use one buffer for all its chunks.
    const copies = async function* () {
      for await (const chunk of all()) yield Buffer.from(chunk);
    };
    // A failure of either stream ends the iteration, so the callback has nothing to do.
    yield* pipeline(Readable.from(copies(), { objectMode: false }), gunzip, () => undefined);
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith('Z_')) throw cause;
    throw new RubricError(
      'bad-input',
      `${name} is a damaged or incomplete gzip file. Import a whole copy: nothing will be counted twice.`,
      { cause },
    );
  }
}
