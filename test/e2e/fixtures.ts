import { onTestFinished } from 'vitest';
import { openDatabase } from '../../main/redis/database';
import { startRedis } from '../support/redis-server';
import { openWindow } from '../support/window';

/** A window that closes when its test ends. */
export async function testWindow(options?) {
  const window = await openWindow(options);
  onTestFinished(window.close);
  return window;
}

/** A server that a test may stop and start, with a connection to it. */
export async function testServer(args?) {
  const server = await startRedis(args);
  const database = await openDatabase({ url: server.url });
  onTestFinished(() => database.close().then(() => server.stop()));
  return { ...server, database };
}

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const bodyOf = (page) => page.getByRole('textbox', { name: 'Body' });
export const listedTitles = (page) => page.locator('[role=row] [dir=auto]').allTextContents();

/** Types at the end of the paragraph that holds some text. */
export async function typeAfter(page, paragraph, text) {
  await bodyOf(page).getByText(paragraph).click();
  await page.keyboard.press('End');
  await page.keyboard.type(text);
}

/** Search is answered by the mirror, so once it finds this many posts they are on this computer. */
export async function untilMirrored(page, word, posts) {
  const search = page.getByLabel('Search the text');
  await search.fill('no such word');
  await page.getByText('Nothing matches').waitFor();
  await search.fill(word);
  await page.getByText(new RegExp(`^${posts} posts?$`)).waitFor();
  await search.clear();
}
