import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { putArticle } from '../support/articles';
import { rubricJson } from '../support/cli';
import { ELECTRON_FLAGS, electronProgram } from '../support/window';
import { button, listedTitles, testServer, testWindow } from './fixtures';

it('starts its own Redis, shares it with the command line, and loads the sample site', async () => {
  const { page, dataFolder } = await testWindow();
  await page.getByRole('button', { name: 'Load a sample site' }).click();
  await page.getByText('120 posts').waitFor();
  expect(await rubricJson(['articles', '--status', 'all'], { dataFolder })).toMatchObject({ total: 120 });
  expect(await page.getByRole('contentinfo').textContent()).toContain('Connected·This computer');
});

it('runs commands from the palette and the menu, and remembers size and theme', async () => {
  const first = await testWindow();
  await first.page.keyboard.press('Control+P');
  await first.page.getByLabel('Command', { exact: true }).fill('dark');
  await first.page.keyboard.press('Enter');
  await first.app.evaluate(({ BrowserWindow, Menu }) => {
    BrowserWindow.getAllWindows()[0].setSize(1111, 666);
    Menu.getApplicationMenu()
      .items.flatMap((menu) => menu.submenu.items)
      .find(({ label }) => label === 'Outbox')
      .click();
  });
  await first.page.getByRole('heading', { name: 'Outbox' }).waitFor();
  await expect.poll(() => first.page.evaluate(() => outerWidth)).toBe(1111);
  await first.close();

  const { app, page } = await testWindow({ dataFolder: first.dataFolder });
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize())).toEqual([
    1111, 666,
  ]);
  expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
});

it('has one instance', async () => {
  const { app, dataFolder } = await testWindow();
  const second = spawn(electronProgram(), ['.', ...ELECTRON_FLAGS], {
    env: { ...process.env, RUBRIC_DATA_DIR: dataFolder },
    stdio: 'ignore',
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  expect(app.windows()).toHaveLength(1);
});

it('tests, saves and switches connections, and keeps their passwords off the disk and the screen', async () => {
  const server = await testServer();
  await putArticle(server.database, { title: 'On the server' });
  await server.call('acl', 'setuser', 'editor', 'on', '>s3cret', '~*', '+@all');
  const { page, goTo, dataFolder } = await testWindow();
  await page.getByRole('button', { name: 'Connect to a server' }).click();
  await page.getByLabel('Name').fill('Production');
  await page.getByLabel('URL', { exact: true }).fill(`redis://editor:wr0ng@127.0.0.1:${server.port}`);
  await button(page, 'Test').click();
  expect(
    await page
      .getByRole('dialog')
      .getByText(/password/i)
      .last()
      .textContent(),
  ).not.toContain('wr0ng');
  await page.getByLabel('URL', { exact: true }).fill(`redis://editor:s3cret@127.0.0.1:${server.port}`);
  await button(page, 'Test').click();
  await page.getByText('It works.').waitFor();
  await button(page, 'Save and use').click();
  await page.getByRole('contentinfo').getByText(`redis://editor@127.0.0.1:${server.port}`).waitFor();
  await goTo('Articles');
  await expect.poll(() => listedTitles(page)).toEqual(['On the server']);
  expect(
    readFileSync(path.join(dataFolder, 'connections.json'), 'utf8') + (await page.content()),
  ).not.toContain('s3cret');

  await goTo('Connections');
  await page.getByRole('group', { name: 'This computer' }).getByRole('button', { name: 'Use' }).click();
  await page.getByRole('contentinfo').getByText('This computer').waitFor();
  await goTo('Articles');
  await page.getByText('Welcome to Rubric').waitFor();
});
