import path from 'node:path';
import { app, BrowserWindow, nativeTheme, shell, type WebContents } from 'electron';
import { webLink } from './guards';
import { showContextMenu } from './menu';
import type { Preferences } from './preferences';

const RELOAD_DELAY_MS = 500;

/** The page stays where it is, opens nothing, and is granted nothing but writing to the clipboard. */
function confine(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => {
    // The development server reloads the page now and then.
    if (app.isPackaged || event.url !== contents.getURL()) event.preventDefault();
  });
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    const link = webLink(url);
    if (link) void shell.openExternal(link);
    return { action: 'deny' };
  });
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  contents.session.setPermissionRequestHandler((_, permission, answer) => answer(allowed(permission)));
  contents.session.setPermissionCheckHandler((_, permission) => allowed(permission));
}

export function createWindow(preferences: Preferences): BrowserWindow {
  const { width, height, maximized } = preferences.value.window;
  const window = new BrowserWindow({
    width,
    height,
    minWidth: 900,
    minHeight: 600,
    title: 'Rubric',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#19181a' : '#ffffff',
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
    },
  });
  if (maximized) window.maximize();
  confine(window.webContents);
  window.webContents.on('context-menu', (_, details) => showContextMenu(window, details));
  // Drafts and the connection live in this process, so a page that has crashed only needs loading again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (['crashed', 'oom', 'killed'].includes(reason)) setTimeout(() => window.reload(), RELOAD_DELAY_MS);
  });
  return window;
}

export function rememberSize(window: BrowserWindow, preferences: Preferences): Promise<void> {
  const { width, height } = window.getNormalBounds();
  return preferences.update({ window: { width, height, maximized: window.isMaximized() } });
}
