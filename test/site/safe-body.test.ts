import { expect, test } from 'vitest';
import { hrefOf } from '../../main/articles/public-articles';
import { safeBody } from '../../main/site/theme/safe-body';

test.each([
  '<p class="x" dir="rtl">a &amp; b &lt;c&gt;</p>',
  '<ruby>漢<rt>kan</rt></ruby><data value="7">seven</data>',
  '<sup id="ref1"><a href="#note1">1</a></sup><a href="other.html?a=1&amp;b=%20">relative</a>',
  '<img src="https://example.com/a.png" srcset="/a.png 1x, /b.png 2x" alt="A">',
  '<img src="data:image/png;base64,AAAA" alt="A">',
  '<p style="text-align:center;">centred</p>',
])('%s is served as it is', (html) => expect(safeBody(html).text).toBe(html));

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
])('%s becomes %s', (html, safe) => expect(safeBody(html).text).toBe(safe));

test("another site's embed stays, in a sandbox", () => {
  expect(safeBody('<iframe src="https://example.com/v" srcdoc="x" title="Film">x</iframe>').text).toMatch(
    /^<iframe src="https:\/\/example.com\/v" title="Film" sandbox="[^"]+"><\/iframe>$/,
  );
});

test('nesting deeper than browsers go is cut off', () => {
  expect(safeBody(`a${'<span>'.repeat(20_000)}`).text).toMatch(/^a(<span>){501}(<\/span>){501}$/);
});

test.each([
  ['https://example.org/a b/?p=1#top', '/a%20b/?p=1'],
  ['blog/3.html', '/blog/3.html'],
  ['/\\example.org', '/example.org'],
  ['javascript:x()', '/javascript:x()'],
  ['', '/posts/7'],
])('the address %s leads to %s on this site', (url, href) => expect(hrefOf({ id: '7', url })).toBe(href));
