import { expect, it, onTestFinished } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { putArticle } from '../support/articles';
import { startLossyProxy } from '../support/lossy-proxy';
import { bodyOf, button, testServer, testWindow, typeAfter } from './fixtures';

/** A window with one article open, on a network that can be cut. */
async function editing(status) {
  const { database, port } = await testServer();
  const network = await startLossyProxy(port);
  onTestFinished(network.close);
  const put = (fields) => putArticle(database, { id: 'x', ...fields });
  await put({ title: 'Harbour', status, body: '<p>Boats</p>\n<p>Gulls</p>' });
  const { page } = await testWindow(network);
  await page.getByText('Harbour').click();
  await page.getByText('Saved', { exact: true }).waitFor();
  async function cut() {
    network.setDown(true);
    await page.getByRole('contentinfo').getByText('Offline').waitFor();
  }
  return { page, put, cut, mend: () => network.setDown(false), stored: () => readArticle(database, 'x') };
}

it('lets an edit that follows an offline Publish be released too', async () => {
  const { page, cut, mend, stored } = await editing('draft');
  await cut();
  await button(page, 'Publish').click();
  await typeAfter(page, 'Gulls', ' and terns');
  await page.getByText('Saved on this computer').waitFor();
  await button(page, 'Update').click();
  mend();
  await expect
    .poll(stored)
    .toMatchObject({ status: 'published', body: '<p>Boats</p>\n<p>Gulls and terns</p>' });
});

it('keeps Update ready from the first key on, also as leaving the text saves it', async () => {
  const { page } = await editing('published');
  await typeAfter(page, 'Gulls', '!');
  const changes = await button(page, 'Update').evaluateHandle((update) => {
    const seen = [];
    new MutationObserver(() => seen.push(update.ariaDisabled)).observe(update, { attributes: true });
    update.focus();
    return seen;
  });
  await page.getByText('Private until you update').waitFor();
  expect(await changes.jsonValue()).not.toContain('true');
});

it("shows a colleague's Publish and words among edits that wait, and takes a slug with one click", async () => {
  const { page, put, cut, mend, stored } = await editing('draft');
  await cut();
  await typeAfter(page, 'Gulls', ' and terns');
  await put({ status: 'published', date: 1000, body: '<p>Small boats</p>\n<p>Gulls</p>' });
  mend();
  await expect.poll(() => bodyOf(page).textContent()).toBe('Small boatsGulls and terns');
  expect((await stored()).body).not.toContain('terns');
  await typeAfter(page, 'Small boats', ' sail');
  await button(page, 'Update').click();
  await expect
    .poll(stored)
    .toMatchObject({ date: 1000, body: '<p>Small boats sail</p>\n<p>Gulls and terns</p>' });

  await page.getByText('Saved', { exact: true }).waitFor();
  await page.getByLabel('Slug').fill('port');
  await button(page, 'Update').click({ force: true });
  await expect.poll(stored).toMatchObject({ url: '/posts/port' });
});

it('asks before a restored version replaces edits that only this computer has, and can undo it', async () => {
  const { page, put } = await editing('published');
  await put({ body: '<p>Ships</p>' });
  await typeAfter(page, 'Ships', ' at dawn');
  await button(page, 'History').click();
  await button(page, 'Restore this version').click();
  await button(page, 'Replace').click();
  await expect.poll(() => bodyOf(page).textContent()).toBe('BoatsGulls');
  await expect.poll(() => page.getByRole('dialog').count()).toBe(0);
  await bodyOf(page).press('ControlOrMeta+z');
  await expect.poll(() => bodyOf(page).textContent()).toBe('Ships at dawn');
});

it('does not call an article in conflict trashed', async () => {
  const { page, put, cut, mend } = await editing('draft');
  await cut();
  await typeAfter(page, 'Gulls', ' here');
  await put({ body: '<p>Boats</p>\n<p>Gulls there</p>' });
  mend();
  await page.getByRole('region', { name: 'Conflict' }).waitFor();
  await button(page, 'Back to the list').click();
  await page.getByLabel('Select', { exact: true }).click();
  await button(page, 'Trash').click();
  await page.getByText('The change to 1 post waits in the Outbox').waitFor();
  expect(await page.getByText('moved to the trash').count()).toBe(0);
});
