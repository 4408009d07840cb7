import { expect, it, onTestFinished } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { putArticle, titlesOf } from '../support/articles';
import { startLossyProxy } from '../support/lossy-proxy';
import { DURABLE } from '../support/redis-server';
import { bodyOf, button, listedTitles, testServer, testWindow, typeAfter, untilMirrored } from './fixtures';

const status = (page, name) => page.getByRole('contentinfo').getByText(name, { exact: true }).waitFor();

it('keeps what was written offline through a kill, and sends it exactly once', async () => {
  const server = await testServer(DURABLE);
  await putArticle(server.database, { title: 'Mirrored', tags: ['old'], body: '<p>Needle</p>' });
  const first = await testWindow(server);
  await untilMirrored(first.page, 'needle', 1);
  await server.stop();
  await status(first.page, 'Offline');

  await button(first.page, 'New article').click();
  await first.page.getByLabel('Title').fill('Written offline');
  await bodyOf(first.page).pressSequentially('Not a word is lost.');
  await first.page.getByText('Saved on this computer').waitFor();
  await first.kill();

  const { page, goTo } = await testWindow({ url: server.url, dataFolder: first.dataFolder });
  await expect.poll(() => listedTitles(page)).toHaveLength(2);
  await page.getByLabel('Tag expression').fill('NOT old');
  await expect.poll(() => listedTitles(page)).toEqual(['Written offline']);
  await goTo('Outbox');
  await page.getByText('Waiting for Redis.').waitFor();
  await button(page, 'Written offline').click();
  expect(await bodyOf(page).textContent()).toBe('Not a word is lost.');

  await server.start();
  await page.getByText('Saved', { exact: true }).waitFor();
  await expect.poll(() => titlesOf(server.database, { status: 'draft' })).toEqual(['Written offline']);
  const headers = await server.call('keys', 'article:header:*');
  const bodies = await Promise.all(
    headers.map(async (name) => server.call('get', await server.call('hget', name, 'content'))),
  );
  expect(bodies.sort()).toEqual(['<p>Needle</p>', '<p>Not a word is lost.</p>']);
});

it('saves the last keystrokes when the window is closed', async () => {
  const server = await testServer();
  const { page, close } = await testWindow(server);
  await page.getByText('Welcome to Rubric').waitFor();
  await page.keyboard.press('Control+N');
  await page.getByLabel('Title').fill('At the last moment');
  await close();
  expect(await titlesOf(server.database, { status: 'draft' })).toEqual(['At the last moment']);
});

it('merges separate passages from two windows, and asks about the same passage', async () => {
  const server = await testServer();
  const proxy = await startLossyProxy(server.port);
  onTestFinished(proxy.close);
  await putArticle(server.database, {
    id: 'x',
    title: 'Shared',
    status: 'draft',
    body: '<p>Alpha</p>\n<p>Beta</p>',
  });
  const [{ page: here }, { page: away }] = [await testWindow(server), await testWindow(proxy)];
  const body = async () => (await readArticle(server.database, 'x')).body;
  for (const page of [here, away]) {
    await page.getByText('Shared').click();
    await page.getByText('Saved', { exact: true }).waitFor();
  }

  async function editApart([paragraph, text], [awayParagraph, awayText]) {
    proxy.setDown(true);
    await status(away, 'Offline');
    await typeAfter(away, awayParagraph, awayText);
    await typeAfter(here, paragraph, text);
    await expect.poll(body).toContain(text);
    proxy.setDown(false);
  }

  await editApart(['Alpha', ' one'], ['Beta', ' two']);
  await expect.poll(body).toBe('<p>Alpha one</p>\n<p>Beta two</p>');
  for (const page of [here, away])
    await expect.poll(() => bodyOf(page).textContent()).toBe('Alpha oneBeta two');

  await editApart(['Alpha', ' here'], ['Alpha', ' away']);
  const conflict = away.getByRole('region', { name: 'Conflict' });
  await conflict.getByText('Alpha one here').waitFor();
  await conflict.getByRole('radio', { name: 'Yours' }).press('Space');
  await button(away, 'Resolve').click();
  await expect.poll(body).toBe('<p>Alpha one away</p>\n<p>Beta two</p>');
  for (const page of [here, away])
    await expect.poll(() => bodyOf(page).textContent()).toBe('Alpha one awayBeta two');
});
