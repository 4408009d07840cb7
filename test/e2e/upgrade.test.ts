import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { copyReleasedDataFolder } from '../upgrade/released';
import { button, testWindow } from './fixtures';

it('opens the connections, the theme and the drafts of 0.1.0', async () => {
  const { page, goTo } = await testWindow({ dataFolder: copyReleasedDataFolder() });
  expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
  await goTo('Connections');
  await page.getByRole('group', { name: 'Staging' }).getByText('redis://127.0.0.1:1/3').waitFor();
  await goTo('Outbox');
  await button(page, 'Gulls').waitFor();
});

it('starts with a damaged file of connections, which it names and keeps', async () => {
  const dataFolder = copyReleasedDataFolder();
  writeFileSync(path.join(dataFolder, 'connections.json'), '{"version":1,"chos');
  const { page } = await testWindow({ dataFolder });
  await page.getByText('The file of saved connections is damaged').waitFor();
  const kept = readdirSync(dataFolder).find((name) => name.endsWith('.damaged'));
  expect(readFileSync(path.join(dataFolder, kept), 'utf8')).toBe('{"version":1,"chos');
});

it('never rewrites the settings of a newer release', async () => {
  const dataFolder = copyReleasedDataFolder();
  const files = ['connections.json', 'preferences.json'].map((name) => path.join(dataFolder, name));
  for (const file of files) writeFileSync(file, '{"version":99}');
  const { page, close } = await testWindow({ dataFolder });
  await page.getByText('was written by a newer Rubric').waitFor();
  await close();
  expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual(['{"version":99}', '{"version":99}']);
});
