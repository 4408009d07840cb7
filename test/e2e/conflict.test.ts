import { expect, it, onTestFinished } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { putArticle } from '../support/articles';
import { startLossyProxy } from '../support/lossy-proxy';
import { bodyOf, button, testServer, testWindow, typeAfter } from './fixtures';

const row = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>\n`;
const body = ({ lead = '', boots = 'Boots', map = 'Map', rows }) =>
  `<p>The marsh is best seen before the tide turns${lead}</p>\n` +
  `<ul class='kit'>\n  <li>${boots}</li>\n  <li>${map}</li>\n</ul>\n<table border=1>\n${rows}</table>`;

it('asks only about the words and the column that clash, and keeps every other edit', async () => {
  const server = await testServer();
  const proxy = await startLossyProxy(server.port);
  onTestFinished(proxy.close);
  const rows = row('Heron', 'May', 'Reeds') + row('Wren', 'June', 'Hedge');
  await putArticle(server.database, { id: 'x', title: 'Marsh', status: 'draft', body: body({ rows }) });
  const { page } = await testWindow(proxy);
  await page.getByText('Marsh').click();
  await page.getByText('Saved', { exact: true }).waitFor();

  proxy.setDown(true);
  await page.getByRole('contentinfo').getByText('Offline', { exact: true }).waitFor();
  await typeAfter(page, 'The marsh', ' at dawn');
  await typeAfter(page, 'Boots', ' and socks');
  await bodyOf(page).getByText('May').click();
  await button(page, 'Delete column').click();
  const theirs = {
    lead: ' in spring',
    boots: 'Boots or waders',
    map: 'Chart',
    rows: rows + row('Owl', 'July', 'Barn'),
  };
  await putArticle(server.database, { id: 'x', body: body(theirs) });
  proxy.setDown(false);

  const questions = page.getByRole('region', { name: 'Conflict' }).getByRole('radiogroup');
  await questions.getByText('Boots or waders').waitFor();
  expect(await questions.count()).toBe(3);
  await questions.nth(0).getByRole('radio', { name: 'Keep both' }).press('Space');
  await questions.nth(1).getByRole('radio', { name: 'Theirs', exact: false }).first().press('Space');
  await questions.nth(2).getByRole('radio', { name: 'Yours' }).press('Space');
  await button(page, 'Resolve').click();
  await expect
    .poll(async () => (await readArticle(server.database, 'x')).body)
    .toBe(
      body({
        ...theirs,
        lead: ' in spring at dawn',
        rows: row('Heron', 'Reeds') + row('Wren', 'Hedge') + row('Owl', 'Barn'),
      }),
    );
});
