import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { _electron } from 'playwright-core';
import { scratchFolder } from '../../test/support/scratch';
import { ELECTRON_FLAGS, electronProgram } from '../../test/support/window';
import { median, milliseconds, type Row } from '../suite';

/** From starting the process until the element is there, by the page's own clock, so that polling adds nothing. */
async function timeToElement(app: string, env: Record<string, string>, selector: string): Promise<number> {
  const start = Date.now();
  const electron = await _electron.launch({
    executablePath: electronProgram(),
    args: [app, ...ELECTRON_FLAGS],
    env: { ...(process.env as Record<string, string>), ...env },
  });
  const page = await electron.firstWindow();
  const seen = await page.waitForFunction(
    (wanted) => document.querySelector(wanted) && Date.now(),
    selector,
    { polling: 'raf' },
  );
  const time = Number(await seen.jsonValue()) - start;
  await electron.close();
  return time;
}

export async function windowStart(url: string): Promise<Row> {
  const blank = path.join(scratchFolder(), 'blank.cjs');
  writeFileSync(
    blank,
    `const { app, BrowserWindow } = require('electron');
     app.setPath('userData', __dirname);
     app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820 }).loadURL('data:text/html,<p>blank'));`,
  );
  const env = { REDIS_URL: url, RUBRIC_DATA_DIR: scratchFolder() };
  const ours: number[] = [];
  const bare: number[] = [];
  for (let round = 0; round < 7; round++) {
    bare.push(await timeToElement(blank, {}, 'p'));
    ours.push(await timeToElement('.', env, '[role=row] [dir=auto]'));
  }
  return {
    name: 'Window: start until the article list shows',
    measured: milliseconds(median(ours)),
    baseline: `blank Electron window ${milliseconds(median(bare))}`,
    ratio: median(bare) / median(ours),
    target: 0.5,
  };
}
