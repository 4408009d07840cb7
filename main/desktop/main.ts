import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventPublisher } from '@orpc/server';
import { app, dialog, nativeTheme } from 'electron';
import pLimit from 'p-limit';
import type { Context, UnfinishedWork, WindowEvent } from '../api/context';
import { cancelJobs } from '../api/jobs';
import { dataFolder } from '../data-folder';
import { toRubricError } from '../failures';
import { activateConnection } from './active-connection';
import { registerAppScheme, serveApp } from './app-scheme';
import { mayLeaveDrafts, mayLeaveWork } from './closing';
import { APP_URL } from './guards';
import { installMenu } from './menu';
import { createPickedFiles } from './picked-files';
import { loadPreferences } from './preferences';
import { loadSavedConnections } from './saved-connections';
import { serveWindow } from './transport';
import { createWindow, rememberSize } from './window';

/** How long a closing window is given to hand over what was typed last, and a cancelled job to stop. */
const CLOSING_GRACE_MS = 5000;

async function start(folder: string) {
  const events: Context['events'] = new EventPublisher();
  const tell = (event: WindowEvent) => events.publish('window', event);
  const [preferences, connections] = await Promise.all([
    loadPreferences(folder),
    loadSavedConnections(folder, process.env.REDIS_URL),
    app.whenReady(),
  ]);

  let active = activateConnection(folder, connections, tell);

  nativeTheme.themeSource = preferences.value.theme;
  installMenu((name) => tell({ type: 'command', name }));
  serveApp(path.join(import.meta.dirname, '../renderer'), (name, form) => active.readImage(name, form));
  const window = createWindow(preferences);
  const files = createPickedFiles(window);
  let readyToClose: Context['readyToClose'] = () => {};
  // Two connections may be for the same server, and so for the same drafts. One must be closed before the next opens.
  const inTurn = pLimit(1);

  const context: Context = {
    connections,
    events,
    files,
    session: () => active.session,
    openWorkspace: () => active.workspace,
    reports: () => active.reports,
    services: () => active.services(),
    reconnect: () =>
      inTurn(async () => {
        await active.close();
        active = activateConnection(folder, connections, tell);
        tell({ type: 'connection' });
      }),
    setTheme: (theme) => preferences.update({ theme: (nativeTheme.themeSource = theme) }),
    readyToClose: (work) => readyToClose(work),
  };
  const pageUrl = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || APP_URL;
  serveWindow(window, pageUrl, context, (paths) => tell({ type: 'dropped', files: files.admit(paths) }));

  app.on('second-instance', () => {
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  // A logout, or Ctrl+C in the terminal, closes the window as its button does.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => window.close());
  async function close() {
    tell({ type: 'closing' });
    const work = await Promise.race([
      new Promise<UnfinishedWork>((resolve) => (readyToClose = resolve)),
      sleep(CLOSING_GRACE_MS, { jobs: [], edits: [] }),
    ]);
    const workspace = await active.workspace.catch(() => undefined);
    if (!(await mayLeaveWork(window, work)) || (workspace && !(await mayLeaveDrafts(window, workspace))))
      return;
    await Promise.race([cancelJobs(), sleep(CLOSING_GRACE_MS)]);
    await Promise.allSettled([rememberSize(window, preferences), active.close()]);
    app.exit();
  }
  window.on('close', (event) => {
    event.preventDefault();
    void inTurn(close);
  });
  await window.loadURL(pageUrl);
}

// An app started from the Dock lacks Homebrew on its PATH, which is where Redis would be.
if (process.platform === 'darwin')
  process.env.PATH = `${process.env.PATH ?? ''}:/opt/homebrew/bin:/usr/local/bin`;

const folder = dataFolder();
// The single-instance lock lives in this folder too, so each data folder has one window.
app.setPath('userData', path.join(folder, 'window'));
registerAppScheme();

if (app.requestSingleInstanceLock()) {
  start(folder).catch((thrown: unknown) => {
    dialog.showErrorBox('Rubric could not start', toRubricError(thrown).message);
    app.exit(1);
  });
} else {
  app.quit();
}
