import path from 'node:path';
import { z } from 'zod';
import { readStoredFile, writePrivateFile } from '../stored-file';

const preferencesFile = z.object({
  version: z.literal(1),
  theme: z.enum(['system', 'light', 'dark']),
  window: z.object({ width: z.int().positive(), height: z.int().positive(), maximized: z.boolean() }),
});

type Values = z.infer<typeof preferencesFile>;

export interface Preferences {
  values: Values;
  update: (changes: Partial<Values>) => Promise<void>;
}

const DEFAULTS: Values = {
  version: 1,
  theme: 'system',
  window: { width: 1280, height: 820, maximized: false },
};

/** Nothing here is worth refusing to start for, so an unreadable file gives the defaults. */
export async function loadPreferences(folder: string): Promise<Preferences> {
  const file = path.join(folder, 'preferences.json');
  const values = (await readStoredFile(file, preferencesFile).catch(() => undefined)) ?? { ...DEFAULTS };
  return {
    values,
    update: (changes) => writePrivateFile(file, JSON.stringify(Object.assign(values, changes))),
  };
}
