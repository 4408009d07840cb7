import { test } from 'vitest';
import { expectAccessible } from '../support/accessibility';
import { putArticle } from '../support/articles';
import { soon } from '../support/blog';
import { listedTitles, testServer, testWindow } from './fixtures';

test('the list puts the best match first, marks the words, and can be ordered otherwise', async () => {
  const { url, database } = await testServer();
  await putArticle(database, { title: 'Night market', date: 1000, body: '<p>Stalls open at six.</p>' });
  await putArticle(database, {
    title: 'Noodles',
    date: 2000,
    body: '<p>The best are at the märket, at night.</p>',
  });
  await putArticle(database, { title: 'Trains', date: 3000 });
  const { page, goTo } = await testWindow({ url });
  await goTo('Articles');
  await page.getByLabel('Search the text').fill('night mark');
  await soon(() => listedTitles(page)).toEqual(['Night market', 'Noodles']);
  await soon(() => page.locator('mark').allTextContents()).toEqual(['märket', 'night']);
  await expectAccessible(page);
  await page.getByLabel('Order').selectOption('Newest');
  await soon(() => listedTitles(page)).toEqual(['Noodles', 'Night market']);
});
