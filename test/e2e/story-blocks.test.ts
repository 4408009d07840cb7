import { describe, expect, onTestFinished, test } from 'vitest';
import {
  calloutHtml,
  codeHtml,
  downloadHtml,
  embedHtml,
  footnoteMarkHtml,
  footnotesHtml,
  galleryHtml,
  pictureHtml,
} from '../../common/blocks/stored-html';
import { useWritingDesk } from '../editor/writing-desk';
import { PIXEL } from '../editor/pasted-html';
import { expectAccessible } from '../support/accessibility';
import { scratchFile } from '../support/scratch';

const desk = useWritingDesk();
const { open, press, type, stored } = desk;
const button = (name: string) => desk.page.getByRole('button', { name, exact: true });
const expectStored = (...blocks: string[]) =>
  expect.poll(async () => (await stored())?.replace(/fn-\w{8}/g, 'fn-new').trim()).toBe(blocks.join('\n'));

const VIDEO = 'https://www.youtube.com/watch?v=abcdefghijk';

describe('an embed', () => {
  test('is made of an address pasted on its own line, and undo leaves the link', async () => {
    await open('');
    await desk.paste(VIDEO, 'text/plain');
    await expectStored(embedHtml({ address: VIDEO }));
    await press('Mod+z');
    await expectStored(`<p><a href="${VIDEO}">${VIDEO}</a></p>`);
  });

  test("is made of a video's line in a longer text", async () => {
    await open('');
    await desk.paste(`Before\n${VIDEO}\nAfter`, 'text/plain');
    await expectStored('<p>Before</p>', embedHtml({ address: VIDEO }), '<p>After</p>');
  });

  test('is not made of an address in a sentence, nor of anything in code', async () => {
    await open('<p>See</p>\n<pre><code>a</code></pre>');
    await press('End');
    await type(' ');
    await desk.paste(VIDEO, 'text/plain');
    await desk.clickAtEndOf('a');
    await desk.paste(`<iframe src="${VIDEO}"></iframe>`, 'text/plain');
    await expectStored(
      `<p>See <a href="${VIDEO}">${VIDEO}</a></p>`,
      codeHtml(`a<iframe src="${VIDEO}"></iframe>`),
    );
  });

  test('is made of embed code, of a video in a pasted page, and from the menu', async () => {
    const frame = '<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe>';
    await open('<p>Before</p>');
    await desk.paste(frame, 'text/plain');
    await type('/embed\n');
    await desk.page.getByRole('textbox', { name: 'Address or embed code' }).waitFor();
    await type('example.org/a\n');
    await desk.paste(`<p>Page</p><p>${frame}</p>`);
    await expect
      .poll(async () => (await stored())?.replaceAll('<p></p>\n', ''))
      .toBe(
        [
          '<p>Before</p>',
          embedHtml({ address: VIDEO }),
          embedHtml({ address: 'https://example.org/a' }),
          '<p>Page</p>',
          embedHtml({ address: VIDEO }),
        ].join('\n'),
      );
  });
});

test('a callout is typed, given a kind, and left from the keyboard', async () => {
  await open('');
  await type('/callout\nMind');
  await press('Alt+F10', 'ArrowRight', 'ArrowRight', 'Enter');
  await expectAccessible(desk.page);
  await press('Escape');
  await type('\n\n:::tip Try\n\nAfter');
  await expectStored(calloutHtml('<p>Mind</p>', 'warning'), calloutHtml('<p>Try</p>', 'tip'), '<p>After</p>');
});

describe('a footnote', () => {
  const mark = (number: number, name = 'new') => footnoteMarkHtml(name, number);
  const list = (...texts: string[]) => footnotesHtml(texts.map((html) => ({ name: 'new', html })));

  test('is added in three ways, and Enter goes back to the text', async () => {
    await open('');
    await type('One[^]A\n two /foot\nB\n and/or three');
    await press('Mod+Alt+f');
    await type('C\n.[^]');
    await press('Backspace');
    await type('!');
    await expectStored(`<p>One${mark(1)} two${mark(2)} and/or three${mark(3)}.!</p>`, list('A', 'B', 'C'));
    await expectAccessible(desk.page);
  });

  test('takes its note along to another article, where its id may be taken', async () => {
    const article = (text: string) =>
      `<p>${text}${mark(1, 'a')}</p>\n${footnotesHtml([{ name: 'a', html: `On ${text}` }])}`;
    await open(article('tea'));
    await press('Shift+End', 'Mod+c');
    await open(article('milk'));
    await press('Mod+v');
    await expectStored(
      `<p>tea${mark(1)}milk${mark(2, 'a')}</p>`,
      footnotesHtml([
        { name: 'new', html: 'On tea' },
        { name: 'a', html: 'On milk' },
      ]),
    );
  });
});

test('pictures are widened, gathered into a gallery, reordered and removed', async () => {
  const picture = (name: string) => ({ src: `https://example.org/${name}.png`, alt: name });
  await open(['a', 'b', 'c'].map((name) => pictureHtml(picture(name))).join('\n'));
  await press('Alt+F10', 'Tab', 'Enter');
  await expect.poll(stored).toContain(pictureHtml({ ...picture('a'), width: 'wide' }));
  await press('Enter');
  await button('Make a gallery').click();
  await type('Birds');
  await button('Full width').click();
  await desk.body.getByText('a', { exact: true }).click();
  await press('Alt+F10', 'Tab', 'ArrowRight', 'Enter', 'Enter');
  await expectAccessible(desk.page);
  await desk.body.getByText('b', { exact: true }).click();
  await press('Backspace');
  await expectStored(galleryHtml([picture('c'), picture('a')], { captionHtml: 'Birds', width: 'full' }));
});

test("a picture's tools are all within reach in the smallest window", async () => {
  const resize = (width: number) =>
    desk.window.app.evaluate(
      ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.setSize(to, 800),
      width,
    );
  await open(pictureHtml({ src: 'https://example.org/a.png' }));
  const before = await desk.page.evaluate(() => outerWidth);
  onTestFinished(() => resize(before));
  await resize(900);
  await desk.page.waitForFunction(() => innerWidth <= 900);
  const rightOf = (element: Element) => element.getBoundingClientRect().right;
  const last = desk.page.getByRole('toolbar', { name: 'Formatting' }).getByRole('button').last();
  await expect.poll(() => last.evaluate(rightOf)).toBeLessThanOrEqual(await desk.body.evaluate(rightOf));
});

test('files become a gallery and a download, and the library offers them again', async () => {
  const choose = async (command: string, ...files: string[]) => {
    const chooser = desk.page.waitForEvent('filechooser');
    await type(`${command}\n`);
    await (await chooser).setFiles(files);
  };
  const dot = scratchFile('dot.png', Buffer.from(PIXEL, 'base64'));
  const shape = async () => (await stored())?.replace(/\/media\/\w+/g, '/media/file');
  await open('');
  await choose('/gallery', dot, dot);
  await desk.body.locator('img').nth(1).waitFor();
  await type('\n');
  await desk.window.dropFiles(scratchFile('Map.pdf', '%PDF-1.4'));
  const picture = { src: '/media/file.png' };
  await expect.poll(shape).toContain(galleryHtml([picture, picture]));
  await expect
    .poll(shape)
    .toContain(downloadHtml({ address: '/media/file.pdf', fileName: 'Map.pdf', bytes: 8 }));

  await desk.page.getByRole('radiogroup', { name: 'View' }).getByText('Preview').click();
  const shaped = desk.page.frameLocator('[title=Preview]').locator('.gallery > [style="--ratio:1.000"]');
  await expect.poll(() => shaped.count()).toBe(2);

  await open('');
  await type('/library\n');
  await desk.page.getByRole('button', { name: 'dot.png' }).click();
  await button('Insert').click();
  await expect.poll(shape).toBe(pictureHtml(picture));
});

test('every block survives the source view and the clipboard', async () => {
  const blocks = [
    `<!-- wp:paragraph -->\n<p>Text${footnoteMarkHtml('a', 1)}</p>\n<!-- /wp:paragraph -->`,
    galleryHtml([{ src: '/a.png', captionHtml: 'A' }, { src: '/b.png' }], { width: 'wide' }),
    embedHtml({ address: VIDEO, title: '2024' }, { captionHtml: 'Dawn' }),
    calloutHtml('<p>Mind</p>'),
    downloadHtml({ address: '/a.pdf', fileName: 'Map.pdf', bytes: 10 }),
    codeHtml('let a', 'js'),
    footnotesHtml([{ name: 'a', html: 'Note' }]),
  ];
  await open(blocks.join('\n'));
  expect(await desk.body.innerText()).not.toMatch(/wp:|</);
  await desk.show('Source');
  await desk.show('Write');
  await desk.body.focus();
  await press('Mod+a', 'Mod+x');
  await expectStored('');
  await open('');
  await press('Mod+v');
  await expectStored(...blocks);
});

test('code is coloured as it is typed, and again when its language changes', async () => {
  await open('');
  await type('```js\nconst def = "a" -- 1');
  const keywords = () => desk.body.locator('[data-code=keyword]').allTextContents();
  await expect.poll(keywords).toEqual(['const']);
  await press('Alt+F10', 'Mod+a');
  await type('pyth');
  await press('ArrowDown', 'Enter');
  await type('!');
  await expect.poll(keywords).toEqual(['def']);
  await expectStored(codeHtml('const def = "a" -- 1!', 'python'));
});

describe('quotes and dashes', () => {
  test('become typographic, except in code and addresses', async () => {
    await open('');
    await type(`"It's 9--5," she said---'twice'. \`a "b" --c\` https://xn--a.example\n---`);
    await expect
      .poll(stored)
      .toBe(
        '<p>“It’s 9–5,” she said—‘twice’. <code>a "b" --c</code> <a href="https://xn--a.example">https://xn--a.example</a></p>\n<hr>',
      );
  });

  test("follow the site's language", async () => {
    await desk.saveSettings({ language: 'de' });
    onTestFinished(() => desk.saveSettings({ language: 'en' }));
    await open('');
    await type('"Ja"');
    await expectStored('<p>„Ja“</p>');
  });

  test('are the same in the title', async () => {
    await open('');
    const title = desk.page.getByRole('textbox', { name: 'Title' });
    await title.fill('?');
    await press('Home');
    await type(`"It's the '90s"---at 5"`);
    await press('Backspace');
    await type(' tall');
    expect(await title.inputValue()).toBe('“It’s the ’90s”—at 5" tall?');
  });

  test('go back with one Backspace', async () => {
    await open('');
    await type('5"');
    await press('Backspace');
    await type(' --');
    await press('Backspace');
    await type('force');
    await expectStored('<p>5" --force</p>');
  });
});

describe('Mod+K', () => {
  test('finds a published article by words of its title', async () => {
    await desk.publish({ title: 'Keyboard navigation', slug: 'keys' });
    await desk.publish({ title: 'Notes on keyboard navigation', slug: 'notes' });
    await open('<p>here</p>');
    await press('Shift+End', 'Mod+k');
    await type('Keyboard nav');
    await desk.page.getByRole('option', { name: 'Notes on' }).waitFor();
    await expectAccessible(desk.page);
    await press('ArrowDown', 'Enter');
    await type(' ');
    await press('Mod+k');
    await type('keyboard nav\n');
    await expectStored(
      '<p><a href="/posts/notes">here</a> <a href="/posts/keys">Keyboard navigation</a></p>',
    );
  });

  test('makes no link of words that are neither a title nor an address', async () => {
    await open('<p>here</p>');
    await press('Shift+End', 'Mod+k');
    await type('Nothing like it\n');
    await desk.page.getByText('No published article has these words').waitFor();
    expect(await desk.body.getByRole('link').count()).toBe(0);
  });
});
