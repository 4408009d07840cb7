import { expect, test } from 'vitest';
import { hrefOf } from '../../main/articles/public-articles';
import { safeBody } from '../../main/site/theme/safe-body';

const served = async (html: string) => (await safeBody(html)).text;
const numbered = (count: number, part: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => part(at)).join('');

test.each([
  '<p class="x" dir="rtl">a &amp; b &lt;c&gt;</p>',
  '<ruby>漢<rt>kan</rt></ruby><data value="7">seven</data>',
  '<sup id="ref1"><a href="#note1">1</a></sup><a href="other.html?a=1&amp;b=%20">relative</a>',
  '<img src="https://example.com/a.png" srcset="/a.png 1x, /b.png 2x" alt="A">',
  '<img src="data:image/png;base64,AAAA" alt="A">',
  '<p style="text-align:center;">centred</p>',
])('%s is served as it is', async (html) => expect(await served(html)).toBe(html));

test.each([
  ['<script>x()</script><style>p{}</style><!-- note -->a', 'a'],
  ['<p onclick="x()">a</p>', '<p>a</p>'],
  ['<a href=" jav&#x09;ascript:x()">a</a><a href="data:text/html,x">b</a>', '<a>a</a><a>b</a>'],
  ['<svg><script>x()</script><a xlink:href="javascript:x()">a</a></svg>', '<svg><a>a</a></svg>'],
  ['<iframe srcdoc="<script>x()</script>"></iframe><iframe src="/media/a"></iframe>', ''],
  ['<object data="a.swf">a</object><embed src="a.swf"><base href="//x"><meta http-equiv="refresh">', 'a'],
  ['<form action="//x"><input name="password">a</form>', 'a'],
  [
    '<xmp><a href="javascript:x()">a</a></xmp>',
    '<pre tabindex="0">&lt;a href="javascript:x()"&gt;a&lt;/a&gt;</pre>',
  ],
  ['</div></main><b>open', '<b>open</b>'],
  ['<dl><dt>a</dt></dl>', '<div><div>a</div></div>'],
  ['<h4>a</h4>', '<h4 aria-level="2">a</h4>'],
])('%s becomes %s', async (html, safe) => expect(await served(html)).toBe(safe));

test("another site's embed stays, in a sandbox", async () => {
  expect(await served('<iframe src="https://example.com/v" srcdoc="x" title="Film">x</iframe>')).toMatch(
    /^<iframe src="https:\/\/example.com\/v" title="Film" sandbox="[^"]+"><\/iframe>$/,
  );
});

test('a tag with thousands of attributes is served with those that are allowed', async () => {
  expect(await served(`<p class="a"${numbered(20_000, (at) => ` x${at}`)}>text</p>`)).toBe(
    '<p class="a">text</p>',
  );
});

test.each([
  ['nested deeper than browsers go', '<span>'.repeat(20_000)],
  ['whose unclosed elements multiply', `<p>${numbered(400, (at) => `<b id=${at}>`)}${'<p> '.repeat(5000)}`],
  ['that repeats a long attribute', `<p><b title="${'x'.repeat(100_000)}">${'<p> '.repeat(5000)}`],
  ['of too many elements', '<br>'.repeat(100_001)],
])('a body %s is served as its words alone', async (_, intricate) => {
  const html = `<h2>One &lt;</h2><script>x()</script><!-- a > b -->${intricate}<p>two <i>and</i>\nthree`;
  expect(await served(html)).toBe('<p>One &lt;</p><p>two and\nthree</p>');
});

test('a long body is served whole, and other work runs meanwhile', async () => {
  const html = `<div>${numbered(5000, (at) => `<p title="a<b">Line ${at} &amp; 🎉 <em>more</em></p>\n`)}</div>`;
  let ranMeanwhile = false;
  setImmediate(() => (ranMeanwhile = true));
  expect(await served(html)).toBe(html.replaceAll('a<b', 'a&lt;b'));
  expect(ranMeanwhile).toBe(true);
});

test.each([
  ['https://example.org/a b/?p=1#top', '/a%20b/?p=1'],
  ['blog/3.html', '/blog/3.html'],
  ['/\\example.org', '/example.org'],
  ['javascript:x()', '/javascript:x()'],
  ['', '/posts/7'],
])('the address %s leads to %s on this site', (url, href) => expect(hrefOf({ id: '7', url })).toBe(href));
