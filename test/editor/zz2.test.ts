import { expect, test } from 'vitest';
import axe from 'axe-core';
import { openWindow } from '../support/window';
import { useDatabase } from '../support/database';
const db = useDatabase();
test('x', async () => {
  const w = await openWindow({ url: db.url });
  const { page } = w;
  const k = page.keyboard;
  page.setDefaultTimeout(5000);
  page.on('pageerror', (e) => console.log('ERR', e.stack));
  page.on('console', (m) => m.type() == 'error' && console.log('CON', m.text()));
  try {
    await w.goTo('Articles');
    const body = page.getByRole('textbox', { name: 'Body' });
    await body.waitFor();
    const show = async (l) =>
      console.log(l, JSON.stringify(await page.evaluate('h.html()')), await page.evaluate('edits'));
    const load = async (h) => {
      await page.evaluate((h) => (window as any).load(h), h);
      await page.waitForTimeout(150);
      await page.evaluate('h.focus()');
    };
    const shot = async (n) => {
      await page.waitForTimeout(200);
      await page.screenshot({ path: `/tmp/editor/${n}.png` });
      await page.evaluate(axe.source);
      console.log(
        n,
        await page.evaluate(
          'axe.run().then(r=>JSON.stringify(r.violations.map(v=>[v.id,v.nodes.map(n=>n.html.slice(0,120))])))',
        ),
      );
    };
    await load('');
    await k.type('## Head\nSome **bold** and [a](https://x.org) `c` text\n- one\ntwo\n\n> q\n\n/');
    await shot('slash');
    await k.type('tab');
    await k.press('Enter');
    await k.type('A');
    await k.press('Tab');
    await k.type('B');
    await shot('table');
    await show('md');
    await load(
      `<h2>Calm writing</h2><p class="x" style="position:fixed">Hello <ruby>漢<rt>kan</rt></ruby> brave <a href="https://a.b">new</a> world <!--more--> x<sup>2</sup></p><p>مرحبا بالعالم.</p><!-- wp:image --><figure class="k"><img src="https://e.org/a.png" alt="A heron"><figcaption>Cap tion</figcaption></figure><iframe src="https://x"></iframe><pre><code class="language-js">let a = 1;</code></pre><dl><dt>a<dd>b</dl><hr><p>end</p>`,
    );
    await page.getByText('Calm writing').dblclick();
    await shot('sel');
    await k.press('Control+k');
    await k.type('example.org/a');
    await k.press('Enter');
    await k.type('!');
    await page.getByText('A heron').click();
    await k.press('Alt+F10');
    await k.press('End');
    await k.type(' flying');
    await page.emulateMedia({ colorScheme: 'dark' });
    await shot('fig');
    await k.press('Enter');
    await show('fig');
    await k.press('Control+x');
    await k.press('Control+End');
    await k.press('Control+v');
    await show('moved');
    await page.getByText('Cap tion').click();
    await k.press('End');
    await k.press('Shift+Home');
    await k.press('Control+c');
    await page.getByText('end', { exact: true }).click();
    await k.press('End');
    await k.press('Control+v');
    await show('cap');
    await k.press('Control+a');
    await k.press('Control+c');
    await load('');
    await k.press('Control+v');
    await show('all');
    await k.press('Control+f');
    await k.type('l');
    await k.press('Enter');
    await shot('find');
    await k.press('Escape');
    await page.evaluate('view("source")');
    await shot('src');
    await show('src');
    await load('<p>one two three</p>\n<p>four</p>');
    await k.press('End');
    await k.type(' x ');
    const cdp = await page.context().newCDPSession(page);
    await cdp.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
    await page.evaluate(`h.replace('<h2>n</h2>'+h.html().replace('one','ONE!').replace('four','4'))`);
    await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await cdp.send('Input.insertText', { text: '日本' });
    await k.type('z');
    await show('ime');
    for (let i = 0; i < 4; i++) await k.press('Control+z');
    await show('undo');
  } finally {
    await w.close();
  }
  expect(1).toBe(1);
});
