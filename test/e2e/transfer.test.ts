import { readdirSync } from 'node:fs';
import axe from 'axe-core';
import { expect, it } from 'vitest';
import { deleteArticles } from '../../main/articles/delete-articles';
import { putArticle, titlesOf } from '../support/articles';
import { serveFiles } from '../support/file-server';
import { ghostFile, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { until } from '../support/redis-server';
import { scratchFile, scratchFolder } from '../support/scratch';
import { png, scratchSite } from '../support/scratch-site';
import { button, testServer, testWindow } from './fixtures';

it('moves a blog in from Ghost and Markdown, out to a folder, and back', async () => {
  const server = await testServer();
  const { page, goTo, chooseFiles, dropFiles } = await testWindow({ url: server.url });
  await goTo('Import and export');

  await chooseFiles(scratchFile('notes.txt', 'Not a blog'));
  await button(page, 'Choose files…').click();
  await page.getByRole('alert').getByText('is not a WordPress export, a Ghost export or Markdown').waitFor();

  await chooseFiles(ghostFile({ posts: [ghostPost(1), ghostPost(2, { visibility: 'paid' })] }));
  await button(page, 'Choose files…').click();
  await button(page, 'Show the articles').click();
  await goTo('Import and export');
  await page.getByText('for paying members only').press('Enter');
  await page.getByText('post "Post 2"').waitFor();

  await chooseFiles(scratchSite({ '2021-01-02-sea.md': '![](a.png) {% include x %}', 'a.png': png('a') }));
  await button(page, 'Choose a folder…').press('Enter');
  await page.getByText('Imported 1 post, 0 pages, 0 comments and 1 image.').waitFor();
  await page.getByText('The include "x" is the site').waitFor();

  const documents = scratchSite({ 'letter.txt': 'Mine' });
  await chooseFiles(documents);
  await button(page, 'Export to a folder…').press('Enter');
  await page.getByText('Exported 3 posts, 0 pages, 0 comments and 1 image').waitFor();
  const names = readdirSync(documents).sort();
  expect(names).toEqual(['letter.txt', expect.stringMatching(/^rubric-\d{4}-\d\d-\d\d$/)]);
  await page.evaluate(axe.source);
  expect((await page.evaluate<axe.AxeResults>('axe.run()')).violations).toEqual([]);

  await server.call('flushall');
  await dropFiles(`${documents}/${names[1]}`);
  await page.getByText('3 new, 0 updated, 0 unchanged').waitFor();
  expect(await titlesOf(server.database)).toEqual(['sea', 'Post 1']);
});

it('offers to bring back an article that was deleted for good', async () => {
  const server = await testServer();
  const { load, at } = importing(server);
  const file = ghostFile({ posts: [ghostPost(1), ghostPost(2)] });
  await load(file);
  const { id } = await at('/post-1');
  await putArticle(server.database, { id, status: 'trash' });
  await deleteArticles(server.database, [id]);

  const { page, goTo, chooseFiles } = await testWindow({ url: server.url });
  await goTo('Import and export');
  await chooseFiles(file);
  await button(page, 'Choose files…').click();
  await page.getByText('It was deleted for good here').waitFor();
  expect(await titlesOf(server.database)).toEqual(['Post 2']);
  await button(page, 'Bring back 1 deleted article').press('Enter');
  await page.getByText('1 new, 0 updated, 1 unchanged').waitFor();
  expect(await titlesOf(server.database)).toEqual(['Post 2', 'Post 1']);
});

it('downloads missing files only from the hosts that are ticked', async () => {
  const server = await testServer();
  const old = await serveFiles({ '/content/images/a.png': png('a') });
  const { page, goTo, chooseFiles } = await testWindow({ url: server.url });
  await goTo('Import and export');
  await chooseFiles(
    ghostFile({ posts: [ghostPost(1, { feature_image: '__GHOST_URL__/content/images/a.png' })] }),
  );
  await button(page, 'Choose files…').click();
  await page.getByRole('textbox', { name: "The old site's address" }).fill(old.url);
  expect([await button(page, 'Download the missing files').isDisabled(), old.requests]).toEqual([true, []]);
  await page.getByRole('checkbox', { name: '1 file from the old site' }).check();
  await button(page, 'Download the missing files').click();
  await page.getByText('Imported 1 post, 0 pages, 0 comments and 1 image.').waitFor();
});

it('leaves no files when an export is cancelled', async () => {
  const server = await testServer();
  const { page, goTo, chooseFiles } = await testWindow({ url: server.url });
  await goTo('Import and export');
  await chooseFiles(ghostFile({ posts: Array.from({ length: 8000 }, (_, number) => ghostPost(number)) }));
  await button(page, 'Choose files…').click();
  await page.getByText('Imported 8,000 posts').waitFor();

  const folder = scratchFolder();
  await chooseFiles(folder);
  await button(page, 'Export to a folder…').click();
  await until(() => readdirSync(folder).length > 0, 'the export to start');
  await button(page, 'Cancel').dispatchEvent('click');
  await page.getByText('The export was stopped').waitFor();
  await expect.poll(() => readdirSync(folder), { timeout: 30_000 }).toEqual([]);
});
