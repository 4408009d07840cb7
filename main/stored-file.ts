import { mkdir, readFile, rename } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { RubricError } from '../common/errors';
import type { StoredFormat } from '../common/stored-format';

/** Replaces a file whole and syncs it to disk, readable by this user only. Writes to one file keep their order. */
export async function writePrivateFile(file: string, content: string | Buffer): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, content, { mode: 0o600 });
}

/** A `catch` handler that turns "no such file" into `undefined`. */
export function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return undefined;
}

/** Reads a JSON file of a stored format; `undefined` if it does not exist. */
export async function readFormattedFile<Value extends object>(file: string, format: StoredFormat<Value>) {
  const text = await readFile(file, 'utf8').catch(unlessMissing);
  return text === undefined ? undefined : format.readJson(text);
}

/**
 * Opens a small file of settings. One that cannot be read gives `defaults` and a `problem` to show. A damaged one is
 * moved aside before it is replaced, and one from a newer Rubric is never replaced.
 */
export async function openSettingsFile<Value extends object>(
  file: string,
  format: StoredFormat<Value>,
  defaults: Value,
) {
  const reading = (await readFormattedFile(file, format)) ?? { value: defaults };
  const keptAs = `${file}.${Date.now()}.damaged`;
  const settings = {
    value: reading.value ?? defaults,
    problem: reading.problem && `${reading.message} (${reading.problem === 'damaged' ? keptAs : file})`,
    async update(changes: Partial<Value>): Promise<void> {
      if (reading.problem === 'newer') throw new RubricError('refused', reading.message);
      const next = { ...settings.value, ...changes };
      await writePrivateFile(file, JSON.stringify(format.write(next), undefined, 2));
      settings.value = next;
    },
  };
  if (reading.problem === 'damaged') await rename(file, keptAs);
  return settings;
}
