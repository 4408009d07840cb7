import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { FROM_GOOGLE_DOCS, FROM_WEB_PAGE, FROM_WORD, PIXEL } from '../editor/pasted-html';
import { useWritingDesk } from '../editor/writing-desk';
import { expectAccessible } from '../support/accessibility';
import { scratchFile } from '../support/scratch';

const desk = useWritingDesk();
const { open, press, type, stored } = desk;
const storedOnOneLine = async () => (await stored())?.replaceAll('\n', '');
const button = (name: string) => desk.page.getByRole('button', { name, exact: true });

describe('markup', () => {
  const UNUSUAL = `<p><ruby>漢<rt>kan</rt></ruby></p>\r\n<p class="x" dir="rtl">שלום</p><dl><dt>a<dd>b</dl>
<!--more-->\n<P>Edit me</P>\n\n<data value="7">seven</data> &#169;\n`;

  test('outlasts an edit to another paragraph, and that paragraph outlasts an undo', async () => {
    await open(UNUSUAL);
    await desk.clickAtEndOf('Edit me');
    await type(' now');
    await expect.poll(stored).toBe(UNUSUAL.replace('Edit me', 'Edit me now'));
    await desk.show('Source');
    await desk.show('Write');
    await desk.body.focus();
    await press('Mod+z');
    await expect.poll(stored).toBe(UNUSUAL);
  });

  test('with an anchor that is closed as in XML keeps it through edits in both views', async () => {
    const anchored = '<h2><a name="x"/>t</h2>\n<p>after</p>';
    await open(anchored);
    await desk.clickAtEndOf('t');
    await type('op');
    // What is typed after the anchor is outside it, so it gets its end tag.
    await expect.poll(stored).toBe(anchored.replace('>t<', '>t</a>op<'));
    await desk.show('Source');
    await desk.body.focus();
    await press('Mod+End');
    await type('!');
    await desk.show('Write');
    await desk.clickAtEndOf('after');
    await type('wards');
    await expect.poll(stored).toBe('<h2><a name="x"/>t</a>op</h2>\n<p>afterwards</p>!');
  });

  test('with an unclosed quote loses nothing when views are switched', async () => {
    const broken = '<p class="lead>one</p>\r\n<p>two</p>';
    await open(broken);
    for (const view of ['Source', 'Write', 'Source', 'Write', 'Source'] as const) await desk.show(view);
    await desk.body.focus();
    await press('Mod+End');
    await type('!');
    await expect.poll(stored).toBe(`${broken}!`);
    await desk.show('Write');
    expect(await desk.body.textContent()).toBe(`${broken}!`);
  });

  test('runs no script and cannot restyle the app', async () => {
    await open(`<style>nav { display: none }</style><script>window.ran = true</script>
<p id="root" class="mantine-Overlay-root" style="position: fixed; inset: 0" onclick="window.ran = true">Cover</p>
<p><img src="/media/none.png" onerror="window.ran = true"><a href="javascript:window.ran = true">Link</a></p>`);
    await desk.body.getByText('Link', { exact: true }).click();
    await desk.body.getByText('Cover').click({ position: { x: 600, y: 5 } });
    const live =
      'style, script, [style], [id], [onclick], [onerror], .mantine-Overlay-root, [href^=javascript]';
    expect(await desk.body.locator(live).count()).toBe(0);
    expect(await desk.page.evaluate('window.ran')).toBeUndefined();
  });

  test('keeps an id on one block when that is split', async () => {
    await open('<p id="a" class="x">one two</p><p id="twice">b</p><p id="twice">c</p>');
    const rest = '<p id="twice">b</p><p id="twice">c</p>';
    await press('ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter');
    await expect.poll(storedOnOneLine).toBe(`<p id="a" class="x">one</p><p class="x"> two</p>${rest}`);
    await press('Mod+z', 'Mod+Home', 'Enter');
    await expect.poll(storedOnOneLine).toMatch(/^<p( class="x")?><\/p><p id="a" class="x">one two<\/p>/);
  });

  test('goes along when blocks are cut and pasted', async () => {
    const blocks = '<p class="x">a <abbr title="b">c</abbr><!--d--></p><iframe src="/e"></iframe><p>f</p>';
    await open(blocks);
    await press('Mod+a', 'Mod+x');
    await expect.poll(stored).toBe('');
    await press('Mod+v');
    await expect.poll(storedOnOneLine).toBe(blocks);
  });
});

describe('writing', () => {
  test('Markdown shortcuts make blocks and emphasis, and the words are counted', async () => {
    await open('');
    await type(
      '## Birds\nA **grey** [heron](https://example.org) in setup.py \n- one\ntwo\n\n> Said\n\n```js\nfly',
    );
    await expect
      .poll(storedOnOneLine)
      .toBe(
        '<h2>Birds</h2><p>A <strong>grey</strong> <a href="https://example.org">heron</a> in setup.py </p>' +
          '<ul><li>one</li><li>two</li></ul><blockquote><p>Said</p></blockquote>' +
          '<pre><code class="language-js">fly</code></pre>',
      );
    await desk.page.getByText('10 words').waitFor();
  });

  test('the words are counted in the source view too', async () => {
    await open('<p>one</p>');
    await desk.show('Source');
    await desk.body.focus();
    await type('<p>two three</p>');
    await expect.poll(() => desk.page.getByText(/^\d+ words?$/).textContent()).toBe('3 words');
  });

  test('the slash menu adds a table, which its toolbar reshapes and the arrow key leaves', async () => {
    await open('');
    await type('/');
    await desk.page.getByRole('listbox', { name: 'Insert' }).waitFor();
    await expectAccessible(desk.page);
    await type('tab\n');
    for (const name of ['Delete column', 'Delete column']) await button(name).click();
    await type('Head');
    await press('Tab');
    await button('Delete row').click();
    await desk.body.getByRole('cell').click();
    await type('Cell');
    await press('ArrowDown');
    await type('After');
    await expect
      .poll(storedOnOneLine)
      .toBe('<table><tbody><tr><th>Head</th></tr><tr><td>Cell</td></tr></tbody></table><p>After</p>');
  });

  test('the toolbar and links work from the keyboard, and refuse a script address', async () => {
    await open('<p>word</p>');
    await press('Shift+End', 'Alt+F10', 'ArrowRight');
    await expectAccessible(desk.page);
    await press('Enter', 'Mod+k');
    await type('javascript:go()\n');
    await desk.page.getByText('Use a web, mail or phone address').waitFor();
    await press('Mod+a');
    await type('example.org/a\n!');
    await expect.poll(stored).toBe('<p><em><a href="https://example.org/a">word</a>!</em></p>');
  });

  test('find and replace takes both texts literally, and touches only blocks with a match', async () => {
    await open('<p>İİ a.b <b>A.B</b></p><P>a-b</P><p>a.b</p>');
    await press('Mod+f');
    await type('a.b\n');
    await desk.page.getByText('2 of 3').waitFor();
    await expectAccessible(desk.page);
    await desk.page.getByRole('textbox', { name: 'Replace with' }).fill('$1');
    await button('Replace all').click();
    await expect.poll(stored).toBe('<p>İİ $1 <b>$1</b></p><P>a-b</P><p>$1</p>');
  });

  test("another person's change to the same line does not disturb an input method", async () => {
    // Chromium commits a composition when its window loses the system's focus, as it does to any window that opens
    // on the display. So the window gives that focus up first. The page's own is emulated, and stays.
    await desk.window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].blur());
    await open('<p>one two three</p>');
    await press('End');
    const devtools = await desk.page.context().newCDPSession(desk.page);
    const compose = (text: string) =>
      devtools.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    await compose('にほ');
    await expect.poll(stored).toBe('<p>one two threeにほ</p>');
    await desk.storeElsewhere('<h2>New</h2><p>first two threeにほ</p>');
    await desk.body.getByText('first').waitFor();
    await compose('にほん');
    await devtools.send('Input.insertText', { text: '日本' });
    await expect.poll(stored).toBe('<h2>New</h2><p>first two three日本</p>');
  });

  test("another person's change leaves the cursor of the source view in place", async () => {
    await open('<p>one</p>\n<p>two</p>\n<p>three</p>');
    await desk.show('Source');
    await desk.body.focus();
    await press('ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight');
    await desk.storeElsewhere('<p>the first</p>\n<p>two</p>\n<p>last</p>');
    await desk.body.getByText('the first').waitFor();
    await type('my ');
    await expect.poll(stored).toBe('<p>the first</p>\n<p>my two</p>\n<p>last</p>');
  });
});

test.each([
  [
    'a web page',
    FROM_WEB_PAGE,
    '<h2>News</h2><p>Call __init__, <a href="https://example.org/">here</a> or there.</p>',
  ],
  [
    'Google Docs',
    FROM_GOOGLE_DOCS,
    '<p><strong>Bold</strong> x<sup>2</sup><a href="https://example.org/">link</a></p>' +
      '<ul><li><em>One</em><ul><li>Inner</li></ul></li></ul>',
  ],
  [
    'Word',
    FROM_WORD,
    '<p>Some <strong>bold</strong> text</p><ol><li>First<ul><li>Inner</li></ul></li><li>Second</li></ol>' +
      '<ul><li>Other</li></ul>',
  ],
])('a paste from %s keeps its structure and loses its styling', async (_, pasted, clean) => {
  await open('');
  await desk.paste(pasted);
  await expect.poll(storedOnOneLine).toBe(clean);
});

describe('an image', () => {
  const bytes = Buffer.from(PIXEL, 'base64');
  const address = `/media/${createHash('sha256').update(bytes).digest('hex')}.png`;

  test('that is dropped becomes a figure with a caption and alt text', async () => {
    await open('<p>Before</p>');
    await desk.window.dropFiles(scratchFile('dot.png', bytes));
    await expect.poll(() => desk.body.locator('figure img').evaluate((image) => image.naturalWidth)).toBe(1);
    await type('Caption');
    await press('Alt+F10');
    await type('A "dot"\n\nAfter');
    await expect
      .poll(storedOnOneLine)
      .toBe(
        `<p>Before</p><figure><img src="${address}" alt="A &quot;dot&quot;"><figcaption>Caption</figcaption></figure><p>After</p>`,
      );
  });

  test('that is dropped below an empty last line takes its place', async () => {
    await open('<p>Before</p>');
    await press('End', 'Enter');
    await desk.window.dropFiles(scratchFile('dot.png', bytes));
    await expect.poll(storedOnOneLine).toBe(`<p>Before</p><figure><img src="${address}" alt=""></figure>`);
  });

  test('inside pasted HTML is stored, and a remote one gets a stand-in', async () => {
    await open('');
    const remote =
      '<figure><img src="https://example.org/a.png" alt="Heron"><figcaption>By <em>me</em></figcaption></figure>';
    await desk.paste(
      `<p>a<img src="data:image/png;base64,${PIXEL}"></p>${remote.replace('By <em>me</em>', '<p>$&</p>')}`,
    );
    await expect.poll(storedOnOneLine).toBe(`<p>a<img src="${address}"></p>${remote}`);
    expect(await desk.body.getByRole('figure').textContent()).toContain('Heronhttps://example.org/a.png');
  });

  test('over the limit is refused with the reason', async () => {
    await open('<p>Before</p>');
    await desk.window.dropFiles(scratchFile('large.png', Buffer.concat([bytes, Buffer.alloc(50_500_000)])));
    await desk.page.getByText('the limit is 50 MB').waitFor();
    expect(await desk.body.getByRole('figure').count()).toBe(0);
  });
});
