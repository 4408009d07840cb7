import {
  app,
  Menu,
  type BrowserWindow,
  type ContextMenuParams,
  type MenuItemConstructorOptions,
} from 'electron';
import { COMMANDS, SCREENS, type CommandName } from '../../common/commands';

type Item = MenuItemConstructorOptions;

const separator: Item = { type: 'separator' };
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));
const mac = process.platform === 'darwin';

export function installMenu(runCommand: (name: CommandName) => void): void {
  // The page handles the shortcuts, so that the editor can claim one first. The menu only shows them.
  const commands = (...names: CommandName[]): Item[] =>
    names.map((name) => ({
      label: COMMANDS[name].label,
      accelerator: COMMANDS[name].shortcut,
      registerAccelerator: false,
      click: () => runCommand(name),
    }));

  const template: Item[] = [
    ...(mac ? roles('appMenu') : []),
    {
      label: '&File',
      submenu: [
        ...commands('newArticle', 'newLink', 'transfer'),
        separator,
        ...roles(mac ? 'close' : 'quit'),
      ],
    },
    ...roles('editMenu'),
    {
      label: '&View',
      submenu: [
        ...commands('palette', 'systemTheme', 'lightTheme', 'darkTheme'),
        separator,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ...(app.isPackaged ? [] : roles('toggleDevTools')),
      ],
    },
    { label: '&Go', submenu: commands(...(Object.keys(SCREENS) as CommandName[])) },
    ...roles('windowMenu'),
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Spelling suggestions and the clipboard. */
export function showContextMenu(window: BrowserWindow, details: ContextMenuParams): void {
  const { webContents } = window;
  const { misspelledWord, dictionarySuggestions, isEditable, selectionText } = details;
  const spelling: Item[] = [
    ...dictionarySuggestions.map((label) => ({ label, click: () => webContents.replaceMisspelling(label) })),
    {
      label: 'Add to dictionary',
      click: () => webContents.session.addWordToSpellCheckerDictionary(misspelledWord),
    },
    separator,
  ];
  const items = isEditable
    ? [
        ...(misspelledWord ? spelling : []),
        ...roles('cut', 'copy', 'paste', 'pasteAndMatchStyle', 'selectAll'),
      ]
    : roles('copy');
  if (isEditable || selectionText) Menu.buildFromTemplate(items).popup({ window });
}
