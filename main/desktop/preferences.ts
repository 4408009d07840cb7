import path from 'node:path';
import { z } from 'zod';
import { defineFormat } from '../../common/stored-format';
import { openSettingsFile } from '../stored-file';

const preferencesFormat = defineFormat({
  name: 'The file of preferences',
  schema: z.object({
    theme: z.enum(['system', 'light', 'dark']),
    window: z.object({ width: z.int().positive(), height: z.int().positive(), maximized: z.boolean() }),
  }),
});

export const loadPreferences = (folder: string) =>
  openSettingsFile(path.join(folder, 'preferences.json'), preferencesFormat, {
    theme: 'system',
    window: { width: 1280, height: 820, maximized: false },
  });

export type Preferences = Awaited<ReturnType<typeof loadPreferences>>;
