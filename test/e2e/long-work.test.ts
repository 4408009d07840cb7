import { once } from 'node:events';
import { expect, it } from 'vitest';
import { ghostFile, ghostPost } from '../support/ghost';
import { button, testServer, testWindow } from './fixtures';

/** An import that cannot end until the server takes writes again. */
async function heldImport() {
  const server = await testServer();
  const window = await testWindow({ url: server.url });
  await window.goTo('Import and export');
  await window.chooseFiles(ghostFile({ posts: [ghostPost(1), ghostPost(2)] }));
  await server.call('client', 'pause', '60000', 'write');
  await button(window.page, 'Choose files…').click();
  await window.page.getByLabel('Progress').waitFor();
  return { ...window, server, release: () => server.call('client', 'unpause') };
}

it('goes on with a job whose screen was left, and keeps the outcome for the return', async () => {
  const { page, goTo, release } = await heldImport();
  await goTo('Outbox');
  const listed = page.getByRole('contentinfo').getByRole('button', { name: /^Import and export:/ });
  await listed.waitFor();
  await release();
  await page.getByText('Import and export: the work is done.').waitFor();
  expect(await listed.count()).toBe(0);

  await goTo('Import and export');
  await page.getByText('Imported 2 posts').waitFor();
  await goTo('Outbox');
  await page.getByText('Imported 2 posts').waitFor({ state: 'detached' });
});

it('tells of a job that fails out of sight', async () => {
  const { page, goTo, server, release } = await heldImport();
  await goTo('Outbox');
  await server.call('config', 'set', 'maxmemory', '1');
  await release();
  const notice = page.getByRole('alert').first();
  expect(await notice.textContent()).toContain('Redis is out of memory');
});

it('asks before closing while a job runs', async () => {
  const { app, page, release } = await heldImport();
  const closeAnswering = (response) =>
    app.evaluate(
      ({ BrowserWindow, dialog }, response) =>
        new Promise((resolve) => {
          dialog.showMessageBox = (_, { message, detail }) => {
            resolve(`${message} ${detail}`);
            return Promise.resolve({ response });
          };
          BrowserWindow.getAllWindows()[0].close();
        }),
      response,
    );

  expect(await closeAnswering(0)).toContain('Rubric is still working. Import and export:');
  expect(await page.getByLabel('Progress').isVisible()).toBe(true);

  const exited = once(app.process(), 'exit');
  await closeAnswering(1);
  await release();
  expect(await exited).toEqual([0, null]);
});
