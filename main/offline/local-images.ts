import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { isMediaName, mediaPath } from '../../common/media';
import { nameMedia } from '../media/identify';
import { prepareFile, type PreparedFile } from '../media/prepare';
import { readForm, readStoredBytes } from '../media/store';
import type { Database } from '../redis/database';
import { unlessMissing, writePrivateFile } from '../stored-file';

const MOST_PREPARED_BYTES = 100_000_000;

/**
 * The files that were added on this computer or shown on it, so that both work offline. One that was added is kept as
 * it came, so the editor can show it at once, and leaves this computer only once it is prepared.
 */
export function localImages(folder: string) {
  const fileOf = (name: string, suffix = '') => path.join(folder, name + suffix);
  const read = async (name: string, suffix?: string) =>
    isMediaName(name) ? readFile(fileOf(name, suffix)).catch(unlessMissing) : undefined;

  const prepared = new LRUCache<string, PreparedFile>({
    maxSize: MOST_PREPARED_BYTES,
    sizeCalculation: ({ full }) => 1000 + 2 * full.length,
    ignoreFetchAbort: true,
    async fetchMethod(name) {
      const bytes = await read(name);
      return bytes && prepareFile(name, bytes, (await read(name, '.name'))?.toString());
    },
  });

  return {
    /** Rejects if the file is damaged or too large, and gives nothing if this computer does not have it. */
    prepare: (name: string) => prepared.fetch(name),

    /** Returns the file's address. It reaches the server with the first article that uses it. */
    async add(bytes: Buffer, fileName = ''): Promise<string> {
      const name = nameMedia(bytes, fileName);
      await Promise.all([
        writePrivateFile(fileOf(name), bytes),
        writePrivateFile(fileOf(name, '.name'), fileName),
      ]);
      return mediaPath(name);
    },

    async fetch(database: Database | undefined, name: string, form?: string): Promise<Buffer | undefined> {
      if (!isMediaName(name)) return undefined;
      const found = (database && form && (await readForm(database, name, form))) || (await read(name));
      if (found || !database) return found;
      const bytes = await readStoredBytes(database, name);
      if (bytes) await writePrivateFile(fileOf(name), bytes).catch(() => undefined);
      return bytes;
    },
  };
}
