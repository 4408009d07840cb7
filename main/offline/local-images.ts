import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { imagePath, isImageName, nameImage, readImage } from '../articles/media';
import type { Database } from '../redis/database';
import { unlessMissing, writePrivateFile } from '../stored-file';

/** The images that were added on this computer or shown on it, so that both work offline. */
export function localImages(folder: string) {
  const load = async (name: string) =>
    isImageName(name) ? readFile(path.join(folder, name)).catch(unlessMissing) : undefined;
  return {
    load,
    /** Returns the image's address. It reaches the server with the first article that uses it. */
    async add(bytes: Buffer): Promise<string> {
      const name = nameImage(bytes);
      await writePrivateFile(path.join(folder, name), bytes);
      return imagePath(name);
    },
    async fetch(database: Database | undefined, name: string): Promise<Buffer | undefined> {
      const local = await load(name);
      if (local || !database) return local;
      const bytes = await readImage(database, name);
      if (bytes) await writePrivateFile(path.join(folder, name), bytes).catch(() => undefined);
      return bytes;
    },
  };
}
