import { expect, test } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { readSiteSettings } from '../../main/site-settings';
import { expectAccessible } from '../support/accessibility';
import { putArticle } from '../support/articles';
import { soon } from '../support/blog';
import { button, testServer, testWindow } from './fixtures';

test('an editor approves, answers and rejects many comments from the keyboard, and closes comments', async () => {
  const { url, database } = await testServer();
  const comments = Array.from({ length: 60 }, (_, date) => {
    return {
      id: String(date),
      author: `Reader ${date}`,
      email: '',
      date,
      text: 'Is it open late?',
      approved: false,
    };
  });
  await putArticle(database, { id: 'a', title: 'Harbour' }, { comments });
  const approved = async () =>
    (await readComments(database, 'a'))
      .filter(({ approved }) => approved)
      .map(({ id, staff }) => (staff ? 'staff' : id));
  const { page, goTo } = await testWindow({ url });
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }
  await goTo('Comments');
  await page.getByText('of 60 comments').waitFor();

  await press('j', 'Shift+J', 'j', 'j', 'x');
  await page.getByText('3 selected').waitFor();
  await expectAccessible(page);
  await press('a');
  await page.getByText('of 57 comments').waitFor();
  expect(await approved()).toEqual(['56', '58', '59']);

  await soon(() => page.locator('li:focus-within').innerText()).toContain('Reader 57');
  await press('r');
  await page.getByLabel('Your reply').pressSequentially('Until dark, a x');
  await press('Escape');
  await page
    .getByRole('dialog', { name: 'Discard your changes?' })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await expectAccessible(page);
  await page.getByLabel('Your reply').press('ControlOrMeta+Enter');
  await page.getByText('of 56 comments').waitFor();
  await soon(approved).toEqual(['56', '57', '58', '59', 'staff']);

  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('ControlOrMeta+a');
  await button(page, 'Select all 56 that wait').press('Enter');
  await page.getByText('56 selected').waitFor();
  await press('Delete');
  await button(page, 'Reject 56 comments').click();
  await page.getByText('No comment is waiting').waitFor();
  expect(await readComments(database, 'a')).toHaveLength(5);

  await page.getByLabel('Which comments').selectOption('a');
  await soon(() => page.getByRole('listitem').filter({ hasText: 'Until dark, a x' }).innerText()).toMatch(
    /Staff.*In reply to Reader 57/is,
  );
  await page.getByRole('switch', { name: 'The site takes comments' }).press('Space');
  await soon(() => readSiteSettings(database)).toMatchObject({ comments: 'closed' });
  await button(page, 'Harbour').first().click();
  await page.getByLabel('Close the comments').check();
  await button(page, 'Update').click();
  await soon(() => database.redis.hget(database.keys.articleHeader('a'), 'commentsClosed')).toBe('true');
});
