import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nowInSeconds } from '../../common/days';
import { startRecorder } from '../../main/traffic/recorder';
import { expectAccessible } from '../support/accessibility';
import { putArticle } from '../support/articles';
import { FIREFOX } from '../support/log-lines';
import { scratchFile } from '../support/scratch';
import { exportAs } from '../support/traffic-screen';
import { button, testServer, testWindow } from './fixtures';

test('a publisher goes from a source to a post to its countries, filters by tags, and keeps the charts offline', async () => {
  const server = await testServer();
  const { database } = server;
  await putArticle(database, { id: 'tea', title: 'On tea', slug: 'tea', tags: ['food'] });
  await putArticle(database, { id: 'soup', title: 'On soup', slug: 'soup', tags: ['food', 'recipes'] });
  const recorder = await startRecorder(database, 'blog');
  for (const [target, client, times] of [
    ['/posts/tea?utm_source=newsletter', '8.8.8.8', 3],
    ['/posts/tea?utm_source=newsletter', '81.2.69.142', 2],
    ['/posts/soup?utm_source=newsletter', '8.8.8.8', 1],
    ['/posts/tea', '8.8.8.8', 4],
  ] as const)
    for (let time = 0; time < times; time++)
      recorder.record({ time: nowInSeconds(), method: 'GET', target, status: 200, client, agent: FIREFOX });
  await recorder.close();

  const window = await testWindow(server);
  const { page } = window;
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const table = (field: string) => page.getByRole('table', { name: `Views by ${field}` });
  const views = async () =>
    (await page.getByRole('group', { name: 'Page views' }).innerText()).match(/^\d+$/m)?.[0];

  await window.goTo('Home');
  await page.getByRole('img', { name: /^Views by day. Views: at most 10/ }).waitFor();
  await table('source').getByText('newsletter').click();
  await expect.poll(views).toBe('6');
  await table('page')
    .getByRole('button', { name: /^On soup/ })
    .focus();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await page.getByRole('img', { name: 'Views by country. United States: 3, United Kingdom: 2' }).waitFor();
  await expectAccessible(page);
  const report = scratchFile('report.html', '');
  await window.chooseFiles(report);
  await exportAs(page, 'Report as HTML');
  await expect
    .poll(() => readFileSync(report, 'utf8'))
    .toMatch(/Page: \/posts\/tea.*Source: newsletter.*"value">5</s);

  await button(page, 'Remove the filter Page On tea').click();
  await page.keyboard.press('Backspace');
  await expect.poll(views).toBe('10');
  await page.keyboard.press('f');
  await page.getByLabel('Tag expression').first().fill('food AND');
  await page.keyboard.press('Enter');
  await page.getByText('At position 9').waitFor();
  await page.keyboard.type(' NOT recipes');
  await page.keyboard.press('Enter');
  await expect.poll(views).toBe('9');

  await button(page, 'Performance of On tea').press('Enter');
  await page.getByRole('img', { name: /Views so far: at most 9/ }).waitFor();
  await expectAccessible(page);

  await server.stop();
  await button(page, 'Back to all traffic').click();
  await page.getByText('Offline. These figures were read').waitFor();
  await table('country').getByText('United Kingdom').click();
  await expect.poll(views).toBe('2');
  await table('page').getByText('On tea').waitFor();
});
