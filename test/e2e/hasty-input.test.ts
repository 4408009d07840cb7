import { describe, expect, it } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { readArticle } from '../../main/articles/read-articles';
import { putArticle } from '../support/articles';
import { bodyOf, button, testServer, testWindow } from './fixtures';

/** Two clicks on one spot, the second after the window has drawn what the first did. */
async function doubleClick(target, drawn) {
  const { x, y, width, height } = await target.boundingBox();
  const { mouse } = target.page();
  await mouse.click(x + width / 2, y + height / 2);
  await drawn();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

const useMenu = (app, name) =>
  app.evaluate(({ Menu }, name) => {
    const items = Menu.getApplicationMenu().items.flatMap((menu) => menu.submenu.items);
    items.find(({ label }) => label === name).click();
  }, name);

async function openKeys({ page, goTo }) {
  await goTo('Keyspace');
  await page.getByRole('radiogroup', { name: 'View' }).getByText('Keys').click();
  return (name) => page.getByRole('grid', { name: 'Keys' }).getByText(name, { exact: true }).click();
}

describe('a second press does not land on something else', () => {
  it('in the editor, where Restore turns into Publish', async () => {
    const { url, database } = await testServer();
    await putArticle(database, { id: 'x', title: 'Harbour', status: 'draft' });
    const { page } = await testWindow({ url });
    await page.getByText('Drafts').click();
    await page.getByText('Harbour').click();
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Move to trash' }).click();
    await doubleClick(button(page, 'Restore'), () => button(page, 'Publish').waitFor());
    await bodyOf(page).pressSequentially('Later');
    await expect
      .poll(() => readArticle(database, 'x'))
      .toMatchObject({ status: 'draft', body: '<p>Later</p>' });
  });

  it('in the queue of comments, by the mouse or by a key that is held', async () => {
    const { url, database } = await testServer();
    const comments = ['1', '2', '3', '4'].map((id) => {
      return { id, author: `Reader ${id}`, email: '', date: Number(id), text: 'Hello', approved: false };
    });
    await putArticle(database, { id: 'x', title: 'Harbour' }, { comments });
    const { page, goTo } = await testWindow({ url });
    await goTo('Comments');
    const approve = (id) => button(page, `Approve the comment by Reader ${id}`);
    await approve(4).waitFor();
    await doubleClick(approve(4), () => approve(4).waitFor({ state: 'detached' }));
    await approve(3).focus();
    await page.keyboard.down('Enter');
    await approve(3).waitFor({ state: 'detached' });
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await approve(1).click();
    await approve(1).waitFor({ state: 'detached' });
    const waiting = (await readComments(database, 'x')).filter(({ approved }) => !approved);
    expect(waiting.map(({ id }) => id)).toEqual(['2']);
  });

  it('in the key browser, while the first Save is on its way', async () => {
    const { url, database, call } = await testServer();
    await database.redis.rpush('jobs', 'first');
    const window = await testWindow({ url });
    const { page } = window;
    await (
      await openKeys(window)
    )('jobs');
    await button(page, 'Add item…').click();
    await page.getByRole('textbox', { name: 'Value' }).fill('second');
    await call('client', 'pause', 60_000, 'write');
    await button(page, 'Save').dblclick();
    await page.getByRole('textbox', { name: 'Value' }).press('Control+S');
    await call('client', 'unpause');
    await page.getByRole('grid', { name: 'Entries' }).getByText('second').first().waitFor();
    expect(await database.redis.lrange('jobs', 0, -1)).toEqual(['first', 'second']);
  });
});

describe('what is being typed is not lost', () => {
  it('when a slug or a tag is left by a shortcut or by closing the window', async () => {
    const { url, database } = await testServer();
    await putArticle(database, { id: 'x', title: 'Harbour', status: 'draft' });
    const { app, page, goTo, close } = await testWindow({ url });
    await page.getByText('Drafts').click();
    await page.getByText('Harbour').click();
    await page.getByLabel('Slug').fill('port');
    await useMenu(app, 'Home');
    await expect.poll(() => readArticle(database, 'x')).toMatchObject({ slug: 'port' });

    await goTo('Articles');
    await page.getByText('Harbour').click();
    await page.getByPlaceholder('Add a tag').fill('boats');
    await close();
    expect(await readArticle(database, 'x')).toMatchObject({ tags: ['boats'] });
  });

  it('when an edited value or a form is left, since the window asks', async () => {
    const { url, database } = await testServer();
    await database.redis.mset('one', '1', 'two', '2');
    const window = await testWindow({ url });
    const { app, page } = window;
    const open = await openKeys(window);
    const value = page.getByRole('textbox', { name: 'Value' });
    await open('one');
    await value.fill('edited');
    await open('two');
    await button(page, 'Cancel').click();
    expect(await value.inputValue()).toBe('edited');
    await open('two');
    await button(page, 'Discard').click();
    await expect.poll(() => value.inputValue()).toBe('2');

    await useMenu(app, 'New short link');
    await page.getByRole('dialog').getByLabel('Destination').fill('https://example.com/spring');
    await useMenu(app, 'Home');
    await page.getByText('You have not saved the form').waitFor();
  });
});
