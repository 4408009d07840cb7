import { _electron } from 'playwright-core';
import { scratchFile, scratchFolder } from './scratch';
import { BROWSER } from './site';
import { ELECTRON_FLAGS, electronProgram } from './window';

const PROGRAM = `
  const { app, BrowserWindow } = require('electron');
  app.userAgentFallback = ${JSON.stringify(BROWSER)};
  app.whenReady().then(() => new BrowserWindow({ width: 1100, height: 800 }).loadURL('about:blank'));`;

/** A reader's browser: a plain Chromium window with nothing of Rubric in it. */
export async function openBrowser() {
  const app = await _electron.launch({
    executablePath: electronProgram(),
    args: [scratchFile('browser.cjs', PROGRAM), `--user-data-dir=${scratchFolder()}`, ...ELECTRON_FLAGS],
  });
  return { page: await app.firstWindow(), close: () => app.close() };
}
