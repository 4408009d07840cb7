import { TextSelection } from '@tiptap/pm/state';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countWords } from '../../renderer/editor/word-count';
import { afterTyping, open } from './open-body';

describe('an edit inside a block', () => {
  test.each([
    '<p class="x" dir="rtl" onclick="go()">word</p>',
    '<p>word <ruby>漢<rt>kan</rt></ruby> <data value="7">seven</data> H<sub>2</sub>O</p>',
    '<p><b><a target="_blank" href="/a?b=1&amp;c=2">words</a></b> <a href="/b"><i><code>x</code></i></a></p>',
    '<p><span class="a">one <span class="b">word <em>two</em></span></span><kbd>A</kbd><kbd>B</kbd></p>',
    '<p>word<!--more--><a name="here"></a><svg viewBox="0 0 1 1"><path d="M0 0"/></svg><br>&nbsp;</p>',
    '<p>word <img class="left" src="a.png" width="3"></p>',
    '<p>שלום word</p>',
    '<h2 id="top">word</h2>',
    '<div>word</div>',
    'bare <em>word</em>',
    '<ol start="3" reversed="">\n<li>word\n<ul>\n<li>two</li>\n</ul>\n</li>\n<li>\n<p>three</p>\n</li>\n</ol>',
    '<blockquote cite="/x">\n<p>word</p>\n<cite>Someone</cite></blockquote>',
    '<dl>\n<dt>word</dt>\n<dd>meaning</dd>\n</dl>',
    '<pre>\n\n  word &lt;b&gt;</pre>',
    '<pre class="wide"><code class="hljs language-js">word\n</code></pre>',
    '<figure class="a"><a href="/big"><img src="a.png" alt="" width="9"></a><figcaption>word</figcaption></figure>',
    '<table>\n<thead>\n<tr><th colspan="2" scope="col">word</th></tr>\n</thead>\n<tbody>\n<tr class="odd"><td>a</td><td></td></tr>\n</tbody>\n</table>',
  ])('is visual and keeps the rest of %j', (html) => {
    const editor = afterTyping(html);
    expect(editor.types()).not.toContain('rawBlock');
    expect(editor.html()).toBe(html.replace('word', 'word!'));
  });

  test.each([
    '<p class="lead>word</p><p>two</p>',
    '<p class="lead>word</p><p class="next">two</p>',
    '<div><p>word</p>',
    '<!-- word -->',
    '<script>word()</script>',
    '<iframe src="https://example.org/word"></iframe>',
    '<form><input name="word"></form>',
    '<pre><span class="keyword">let</span></pre>',
    '<li>word</li>',
    '<table><tr><td colspan="999999999">word</td></tr></table>',
    '<ul>word<li>a</li></ul>',
    '<p style="white-space: pre">word\nmore</p>',
    '<table><caption>word</caption><tr><td>a</td></tr></table>',
    '<table><tr><td>word</td></tr><tr><td>a</td><td>b</td></tr></table>',
    `${'<div>'.repeat(100)}word${'</div>'.repeat(100)}`,
  ])('is made in the raw HTML of %j', (html) => {
    const editor = afterTyping(html);
    expect(editor.types()).toEqual(['rawBlock']);
    expect(editor.html()).toBe(html.replace('word', 'word!'));
  });
});

describe('the other blocks', () => {
  const body = `\r\n<P CLASS=x dir='rtl'>&#1513; &copy;<BR/></P>\r\n\r\n<p>word</p>\t<dl><dt>a<dd>b</dl><!--more-->
<p>same</p><p >same</p> <ruby>漢<rt>kan</rt></ruby> <data value="7">7</data>\n`;

  test('come back byte for byte', () => {
    expect(afterTyping(body).html()).toBe(body.replace('word', 'word!'));
  });

  test('come back byte for byte when everything is deleted and that is undone', () => {
    const editor = open(body);
    editor.change((transaction) => transaction.delete(0, transaction.doc.content.size));
    expect(editor.html()).toBe('');
    editor.undo();
    expect(editor.html()).toBe(body);
  });

  test('include paragraphs that only blank lines mark', () => {
    const wordpress = 'One &#8211;\nline\n\nA word\n\n<em>Three</em>\n';
    const editor = afterTyping(wordpress);
    expect(editor.types()).toEqual(['paragraph', 'paragraph', 'paragraph']);
    expect(editor.html()).toBe(wordpress.replace('word', 'word!'));
  });

  test('do not run together when the block between two bare texts is deleted', () => {
    const editor = open('one<hr>two');
    editor.change((transaction) => transaction.delete(5, 6));
    expect(editor.html()).toBe('one\n<p>two</p>');
  });
});

test('a new right-to-left paragraph says so, and an empty last one is not written', () => {
  const editor = open('');
  editor.type('مرحبا');
  editor.change((transaction) => transaction.split(transaction.selection.from));
  expect(editor.html()).toBe('<p dir="rtl">مرحبا</p>');
});

describe("another person's text", () => {
  test('leaves the cursor and a just-typed space where they were, even in the same paragraph', () => {
    const editor = open('<p>first middle</p>\n<p>last</p>');
    editor.moveAfter('middle');
    editor.type(' ');
    editor.replace('<h2>New</h2>\n<p><b>opening</b> middle </p>\n<p>final</p>');
    editor.type('mine');
    expect(editor.html()).toBe('<h2>New</h2>\n<p><b>opening</b> middle mine</p>\n<p>final</p>');
  });

  test('stays when my own edit is undone, and my block gets its old bytes back', () => {
    const editor = afterTyping('<P>word&#33;</P><p>two</p>');
    editor.replace(editor.html().replace('two', 'theirs'));
    editor.undo();
    expect(editor.html()).toBe('<P>word&#33;</P><p>theirs</p>');
  });

  test('is not swallowed by HTML that I am halfway through typing', () => {
    const editor = open('<!-- word -->\n<p>two</p>');
    editor.moveAfter('-->');
    editor.type('<iframe src="');
    editor.replace(editor.html().replace('two', 'theirs'));
    expect(editor.types()).toEqual(['rawBlock', 'paragraph']);
  });
});

describe('any markup', () => {
  const tags = 'p div b a span ul li blockquote pre h2 table tr td figure figcaption script'.split(' ');
  const text = fc.constantFrom(
    'one',
    'two three',
    ' ',
    '\n',
    '\n\n',
    '\r\n',
    '&amp;',
    '&#32;',
    '\u00a0',
    '漢🎉',
    '<br>',
    '<hr>',
    '<img src=a>',
    '<!--c-->',
    '<!-- wp:a -->',
    '<!-- /wp:a -->',
  );
  const broken = fc.constantFrom('<p>', '</p>', '</div>', '<b>', '<td>', '<a href="', '<!--', '<', '\0');
  const { markup } = fc.letrec<{ markup: string; element: string }>((tie) => ({
    markup: fc
      .array(
        fc.oneof(
          { maxDepth: 3 },
          { arbitrary: text, weight: 8 },
          { arbitrary: tie('element'), weight: 10 },
          { arbitrary: broken, weight: 1 },
        ),
        { maxLength: 5 },
      )
      .map((parts) => parts.join('')),
    element: fc
      .tuple(fc.constantFrom(...tags), fc.constantFrom('', ' href=x'), tie('markup'))
      .map(([tag, attributes, content]) => `<${tag}${attributes}>${content}</${tag}>`),
  }));
  const runs = { seed: 1, numRuns: 1500 };

  test('comes back byte for byte, also after an edit is undone', () => {
    fc.assert(
      fc.property(markup, fc.nat(), (html, place) => {
        const editor = open(html);
        editor.doc().check();
        expect(editor.html()).toBe(html);
        editor.change((transaction) => {
          const { doc } = transaction;
          transaction
            .setSelection(TextSelection.near(doc.resolve(place % doc.content.size)))
            .insertText('typed');
        });
        expect(editor.html()).toContain('typed');
        editor.undo();
        expect(editor.html()).toBe(html);
      }),
      runs,
    );
  });

  test('reads as the document does after an edit', () => {
    const shown = (editor) => editor.doc().textContent.replace(/\s/g, '');
    const edit = fc.record({
      place: fc.nat(),
      length: fc.nat(4),
      text: fc.constantFrom('', 'amp;', 'p', ' a '),
    });
    fc.assert(
      fc.property(markup, edit, (html, { place, length, text }) => {
        const editor = open(html);
        fc.pre(!/"raw(Block|Inline)"/.test(JSON.stringify(editor.doc())));
        editor.change((transaction) => {
          const { doc } = transaction;
          const from = place % doc.content.size;
          const to = Math.min(from + length, doc.content.size);
          transaction
            .setSelection(TextSelection.between(doc.resolve(from), doc.resolve(to)))
            .insertText(text);
        });
        expect(shown(open(editor.html()))).toBe(shown(editor));
      }),
      { ...runs, numRuns: 500 },
    );
  });

  test('can replace any other, and then shows as it would if opened', () => {
    fc.assert(
      fc.property(markup, markup, markup, (shared, before, after) => {
        const editor = open(before + shared);
        editor.replace(after + shared);
        editor.doc().check();
        expect(editor.html()).toBe(after + shared);
        expect(editor.doc().textContent).toBe(open(after + shared).doc().textContent);
      }),
      runs,
    );
  });
});

test('words are counted in prose of any script, and not in raw HTML', () => {
  expect(
    countWords(open('<p>It’s <b>bo</b>ld<br>— well-known</p><ul><li>猫と</li></ul><!-- a b -->').doc()),
  ).toBe(5);
});
