import { randomUUID } from 'node:crypto';
import type { Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { openDatabase, type Database } from '../../main/redis/database';
import { saveSiteSettings } from '../../main/site-settings';
import { putArticle } from '../support/articles';
import { startRedis, type TestServer } from '../support/redis-server';
import { openWindow, type TestWindow } from '../support/window';

/** One window and one server for a test file, with a new draft for each test. */
export function useWritingDesk() {
  let server: TestServer;
  let database: Database;
  let id: string;
  const errors: Error[] = [];

  const desk = {
    window: {} as TestWindow,
    page: {} as Page,
    body: {} as Locator,
    /** Stores a draft and opens it from the list, with the focus at the start of its text. */
    async open(body: string) {
      const title = randomUUID();
      ({ id } = await putArticle(database, {
        title,
        body,
        status: 'draft',
        date: Math.floor(Date.now() / 1000),
      }));
      await desk.window.goTo('Articles');
      await desk.page.getByText(title).click();
      await desk.page.getByRole('textbox', { name: 'Title' }).press('Enter');
    },
    stored: async () => (await readArticle(database, id))?.body,
    /** As another editor would. */
    storeElsewhere: (body: string) => putArticle(database, { id, body }),
    publish: (fields: { title: string; slug: string }) =>
      putArticle(database, { ...fields, status: 'published' }),
    saveSettings: async (settings: { language: string }) => void (await saveSiteSettings(database, settings)),
    async press(...keys: string[]) {
      for (const key of keys) {
        await desk.page.keyboard.press(key.replace('Mod', 'ControlOrMeta'));
        await desk.settle();
      }
    },
    type: (text: string) => desk.page.keyboard.type(text),
    /** The editor hears of a moved cursor by an event that comes a moment later. */
    settle: () =>
      desk.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))),
    async clickAtEndOf(text: string) {
      await desk.body.getByText(text, { exact: true }).click();
      await desk.press('End');
    },
    async show(view: 'Write' | 'Source') {
      await desk.page.getByRole('radiogroup', { name: 'View' }).getByText(view).click();
      await desk.page.locator(view === 'Write' ? '.ProseMirror' : '.cm-content').waitFor();
    },
    paste: (text: string, type = 'text/html') =>
      desk.body.evaluate(
        (element, pasted) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData(pasted.type, pasted.text);
          element.dispatchEvent(
            new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
          );
        },
        { text, type },
      ),
  };

  beforeAll(async () => {
    server = await startRedis();
    database = await openDatabase({ url: server.url });
    desk.window = await openWindow({ url: server.url });
    desk.page = desk.window.page;
    desk.page.on('pageerror', (error) => errors.push(error));
    desk.body = desk.page.getByRole('textbox', { name: 'Body' });
  });
  afterEach(() => {
    if (errors.length > 0) expect(errors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await desk.window.close();
    await database.close();
    await server.stop();
  });
  return desk;
}
