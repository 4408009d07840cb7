import axe from 'axe-core';
import { expect, it } from 'vitest';
import { readRedirects } from '../../main/redirects/store';
import { putArticle } from '../support/articles';
import { scratchFile } from '../support/scratch';
import { BROWSER } from '../support/site';
import { button, testServer, testWindow } from './fixtures';

it("mends the addresses that an old site's log shows to be broken, and deletes a redirect", async () => {
  const server = await testServer();
  await putArticle(server.database, { id: 'a', title: 'Green tea', slug: 'green-tea' });
  const { page, goTo, chooseFiles } = await testWindow({ url: server.url });
  await goTo('Redirects');
  await page.getByText('No broken addresses').waitFor();

  const lines = ['/blog/green-tea.php', '/blog/green-tea.php', '/contact', '/'].map(
    (path) => `192.0.2.1 - - [02/Jan/2020:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "${BROWSER}"\n`,
  );
  await chooseFiles(scratchFile('access.log', lines.join('')));
  await button(page, 'Check an old log…').click();
  await page.getByText("3 of the log's 4 visits would break").waitFor();
  await page.evaluate(axe.source);
  expect((await page.evaluate<axe.AxeResults>('axe.run()')).violations).toEqual([]);
  await button(page, 'Redirect /blog/green-tea.php').click();
  await page.getByText('Redirected').waitFor();

  await button(page, 'Choose where /contact leads').click();
  await page.getByRole('textbox', { name: 'To' }).fill('/none');
  await page.keyboard.press('Enter');
  await page.getByText('Readers get nothing at /none').waitFor();
  await page.getByRole('textbox', { name: 'To' }).fill('/');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await page.getByText('All redirects').click();
  await button(page, 'Delete the redirect from /contact').click();
  await button(page, 'Delete redirect').click();
  await expect
    .poll(() => readRedirects(server.database))
    .toEqual([{ from: '/blog/green-tea.php', to: '/posts/green-tea', origin: 'added' }]);
});
