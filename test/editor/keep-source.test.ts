import { splitListItem } from '@tiptap/pm/schema-list';
import { addRowAfter, deleteColumn, deleteRow } from '@tiptap/pm/tables';
import { describe, expect, test } from 'vitest';
import { ODD_BLOCKS, oddBody } from './odd-bodies';
import { afterTyping, open } from './open-body';

test.each([...ODD_BLOCKS, '_ &#8211;\n_ <B>_</B>\n\n_&#33;', '<p>_\n<p>_ &lt; _'])(
  'changing any one word of %j changes only that word',
  (block) => {
    const html = oddBody([block]);
    expect(open(html).types()).not.toContain('rawBlock');
    for (const [word] of html.matchAll(/w\d+w/g)) {
      const editor = open(html);
      editor.replaceWord(word, 'new');
      expect(editor.html()).toBe(html.replace(word, 'new'));
    }
  },
);

test('text without spaces keeps the entities on either side of a change', () => {
  const editor = open('<p>&#26085;本語&hellip;の文&#x7AE0;\nです</p>');
  editor.replaceWord('の', 'と');
  expect(editor.html()).toBe('<p>&#26085;本語&hellip;と文&#x7AE0;\nです</p>');
});

describe('the rest of the source stays', () => {
  const TABLE =
    "<table>\n <tr class=a><td id=b>a</td><TD>word</TD></tr>\n <tr class='a'><td>&#99;</td><td >d</td></tr>\n</table>";
  const at = (html) => {
    const editor = open(html);
    editor.moveAfter('word');
    return editor;
  };

  test.each([
    ['a row is deleted', deleteRow, "<table>\n <tr class='a'><td>&#99;</td><td >d</td></tr>\n</table>"],
    ['a column is deleted', deleteColumn, TABLE.replace('<TD>word</TD>', '').replace('<td >d</td>', '')],
    ['a row is added', addRowAfter, TABLE.replace("\n <tr class='a'>", '\n<tr><td></td><td></td></tr>$&')],
  ])('when %s', (_, command, expected) => {
    const editor = at(TABLE);
    editor.run(command);
    expect(editor.html()).toBe(expected);
  });

  test('when an item is added', () => {
    const editor = at('<UL><LI>&#97; word</LI><LI>&#98;</LI></UL>');
    editor.run(splitListItem(editor.doc().type.schema.nodes.listItem));
    editor.type('new');
    expect(editor.html()).toBe('<UL><LI>&#97; word</LI>\n<li>new</li><LI>&#98;</LI></UL>');
  });

  test('when a paragraph is split, and its second half edited later', () => {
    const editor = at("<p class='a'>&#97; word, then <A href=b>&#99;</A></p>");
    editor.change((transaction) =>
      transaction.split(transaction.selection.from, 1, [{ type: editor.doc().child(0).type }]),
    );
    expect(editor.html()).toBe("<p class='a'>&#97; word</p>\n<p>, then <A href=b>&#99;</A></p>");
    editor.replaceWord('then', 'and');
    expect(editor.html()).toBe("<p class='a'>&#97; word</p>\n<p>, and <A href=b>&#99;</A></p>");
  });

  test('when two paragraphs are joined', () => {
    const editor = at('<p>&#97; word</p>\n<p>, <B>&#98;</B></p>');
    editor.change((transaction) => transaction.join(transaction.selection.from + 1));
    expect(editor.html().trimEnd()).toBe('<p>&#97; word, <B>&#98;</B></p>');
  });

  test('when one attribute is changed', () => {
    const editor = open("<figure><IMG width=3 alt='old' src='a.png' /></figure>");
    editor.change((transaction) => transaction.setNodeAttribute(0, 'alt', 'new'));
    expect(editor.html()).toBe(`<figure><IMG width=3 alt="new" src='a.png' /></figure>`);
  });

  test("when another person's text has come in between two edits", () => {
    const editor = afterTyping('<P>word &#97; b</P>');
    editor.replace('<P>word! &#97; &#66;</P>');
    editor.type('?');
    expect(editor.html()).toBe('<P>word!? &#97; &#66;</P>');
  });
});

test.each([
  ['<p>R & x</p>', ' x', 'amp;', 'R &amp;'],
  ['<p>a < x</p>', ' x', 'b', 'a <b'],
  ['<p>a &#38 x</p>', ' x', '1', 'a &1'],
])('what is typed does not run into a bare sign of %j', (html, word, typed, text) => {
  const editor = open(html);
  editor.replaceWord(word, typed);
  expect(open(editor.html()).doc().textContent).toBe(text);
});

test('each of many edited blocks keeps its own source, in whatever order they are edited', () => {
  const html = oddBody([...ODD_BLOCKS, ...ODD_BLOCKS]);
  const editor = open(html);
  let expected = html;
  for (let step = 0; step < 60; step++) {
    const word = `w${(step * 37) % 120}w`;
    editor.replaceWord(word, `n${step}`);
    expected = expected.replace(word, `n${step}`);
    expect(editor.html()).toBe(expected);
  }
});

test('what is typed after an element that the source left open stays outside it', () => {
  const editor = open('<P><b>a</P>');
  editor.change((transaction) => transaction.insert(2, transaction.doc.type.schema.text('b')));
  expect(editor.html()).toBe('<P><b>a</b>b</P>');
});

test('a deleted line of bare text leaves no blank line, which would end the paragraph', () => {
  const editor = open('a<br />\nword<br />\nc');
  editor.change((transaction) => transaction.delete(3, 8));
  expect(editor.html()).toBe('a<br />\nc');
});

test.each(['one', 'title', 'two'])(
  'an anchor that is closed as in XML stays as it is when "%s" changes',
  (word) => {
    const html = '<p>one</p>\n<h2><a name="x"/>title</h2>\n<p>two</p>\n<p>three</p>';
    const editor = open(html);
    expect(editor.types()).toEqual(['paragraph', 'heading', 'paragraph', 'paragraph']);
    editor.replaceWord(word, 'new');
    expect(editor.html()).toBe(html.replace(word, 'new'));
  },
);

test('a format across <!--more--> leaves the comment once, and in its place', () => {
  const bolded = (html) => {
    const editor = open(html);
    editor.change((transaction) => {
      const { doc } = transaction;
      transaction.addMark(0, doc.content.size, doc.type.schema.mark('bold'));
    });
    return editor.html();
  };
  expect(bolded('<p>one<!--more-->two</p>')).toBe('<p><strong>one<!--more-->two</strong></p>');
  expect(bolded('<p>one</p>\n<!--more-->\n<p>two</p>')).toBe(
    '<p><strong>one</strong></p>\n<!--more-->\n<p><strong>two</strong></p>',
  );
  expect(bolded('one\n\n<!--more-->\n\ntwo')).toBe(
    '<strong>one</strong>\n\n<!--more-->\n\n<strong>two</strong>',
  );
});
