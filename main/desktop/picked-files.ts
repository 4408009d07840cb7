import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import path from 'node:path';
import { dialog, type BrowserWindow } from 'electron';
import { RubricError } from '../../common/errors';
import type { Context, FileRequest, PickedFile } from '../api/context';

const OPEN_MODES = {
  open: ['openFile'],
  'open-hidden': ['openFile', 'showHiddenFiles'],
  'open-many': ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'createDirectory'],
} as const;

export type PickedFiles = Context['files'] & { admit: (paths: string[]) => PickedFile[] };

/** The only paths that the window can reach: those that the user picked or dropped, each behind a token. */
export function createPickedFiles(window: BrowserWindow): PickedFiles {
  const paths = new Map<string, string>();
  let lastFolder = homedir();

  async function ask({ mode, title, name = '', extensions }: FileRequest): Promise<string[]> {
    const filters = extensions && [
      { name: extensions.join(', '), extensions },
      { name: 'All files', extensions: ['*'] },
    ];
    const options = { title, filters, defaultPath: path.join(lastFolder, path.basename(name)) };
    if (mode === 'save') return [(await dialog.showSaveDialog(window, options)).filePath];
    return (await dialog.showOpenDialog(window, { ...options, properties: [...OPEN_MODES[mode]] })).filePaths;
  }

  const admit = (chosen: string[]) =>
    chosen.filter(Boolean).map((file) => {
      const token = randomUUID();
      paths.set(token, file);
      lastFolder = path.dirname(file);
      return { token, name: path.basename(file) };
    });

  return {
    admit,
    pick: async (request) => admit(await ask(request)),
    pathOf(token) {
      const file = paths.get(token);
      if (file === undefined)
        throw new RubricError('bad-input', 'That file was not picked. Choose it again.');
      return file;
    },
  };
}
