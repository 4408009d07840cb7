import { afterAll, beforeAll, expect, it } from 'vitest';
import { CHANNELS } from '../../common/channels';
import { openWindow } from '../support/window';

let window;
beforeAll(async () => {
  window = await openWindow();
});
afterAll(() => window.close());

/** Calls a procedure as a page that had been taken over would: on a port of its own, with any input. */
const call = (procedure, input) =>
  window.page.evaluate(
    ([channel, url, json]) =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        postMessage(channel, '*', [port2]);
        port1.onmessage = ({ data }) => resolve(JSON.parse(data).p.b.json);
        port1.postMessage(JSON.stringify({ i: '1', p: { u: url, b: { json } } }));
      }),
    [CHANNELS.port, procedure, input],
  );

it('gives the page nothing of Node, in a sandboxed and isolated process', async () => {
  expect(
    await window.page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in globalThis)),
  ).toEqual([]);
  const preferences = await window.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webviewTag: false,
  });
});

it('runs no inline script and no eval', async () => {
  const outcome = await window.page.evaluate(async () => {
    // The debugger's own turn is exempt from the policy.
    await new Promise((resolve) => setTimeout(resolve));
    document.head.append(
      Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }),
    );
    try {
      return [globalThis.ran, (0, eval)('1')];
    } catch (error) {
      return [globalThis.ran, error.name];
    }
  });
  expect(outcome).toEqual([undefined, 'EvalError']);
});

it('loads from its own scheme, which refuses paths outside its folder', async () => {
  expect(window.page.url()).toBe('rubric://app/');
  const statuses = await window.app.evaluate(({ net }) =>
    Promise.all(
      ['app/index.html', 'app/..%2fmain/cli.js', 'app/../main/cli.js', 'other/index.html', 'app/%'].map(
        async (path) => (await net.fetch(`rubric://${path}`)).status,
      ),
    ),
  );
  expect(statuses).toEqual([200, 404, 404, 404, 404]);
});

it('checks every input, and opens no file that the user did not pick', async () => {
  const importing = { restoreDeleted: false, fetchFrom: [] };
  expect(await call('/drafts/edit', { id: 5 })).toMatchObject({ code: 'bad-input' });
  expect(await call('/transfer/import', { ...importing, files: ['package.json'] })).toMatchObject({
    code: 'bad-input',
  });
  expect(await call('/transfer/import', { ...importing, files: [crypto.randomUUID()] })).toMatchObject({
    message: expect.stringContaining('was not picked'),
  });
});

it('denies permissions, navigation and new windows, and hands only web links to the browser', async () => {
  const { app, page } = window;
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  await page.evaluate(() => {
    globalThis.stayed = true;
    for (const url of ['mailto:someone@example.com', 'rubric://app/index.html', 'http://127.0.0.1:1/a b'])
      open(url);
    location.href = 'rubric://app/index.html?elsewhere';
  });
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual(['http://127.0.0.1:1/a%20b']);
  expect([app.windows().length, await page.evaluate(() => globalThis.stayed)]).toEqual([1, true]);
});
