import { closeHistory } from '@tiptap/pm/history';
import { describe, expect, test } from 'vitest';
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
import { mergeBody } from '../../common/merge/merge-body';
import { addFootnote } from '../../renderer/editor/footnotes';
import { placeBlocks } from '../../renderer/editor/place-blocks';
import { writeBlock } from '../../renderer/editor/write-block';
import { afterTyping, open } from './open-body';

const BLOCKS = [
  ['figure', pictureHtml({ src: '/a.png', alt: 'A "b"', captionHtml: 'one word two', width: 'wide' })],
  [
    'gallery',
    galleryHtml([{ src: '/a.png', captionHtml: 'one' }, { src: '/b.png' }], { captionHtml: 'a word b two' }),
  ],
  ['embed', embedHtml({ address: 'https://example.org/?a&b' }, { captionHtml: 'one word two' })],
  [
    'embed',
    embedHtml(
      { address: 'https://vimeo.com/1', title: '1 < 2' },
      { captionHtml: 'one word two', width: 'full' },
    ),
  ],
  ['container', calloutHtml('<p>one word</p>\n<p>two</p>', 'tip')],
  ['codeBlock', codeHtml('one <a> word\n  two', 'c++')],
  [
    'footnotes',
    footnotesHtml([
      { name: 'a', html: 'one word' },
      { name: 'b', html: '<em>two</em>' },
    ]),
  ],
];

describe('a stored block', () => {
  test.each([...BLOCKS, ['download', downloadHtml({ address: '/a.pdf', fileName: 'R&D.pdf', bytes: 2048 })]])(
    'is read as a node of type %s, and written as it was',
    (type, html) => {
      const editor = open(html);
      expect(editor.types()).toEqual([type]);
      expect(writeBlock(editor.doc().child(0))).toBe(html);
    },
  );

  test.each(BLOCKS)('of type %s merges two edits, and takes the result in', (type, html) => {
    const editor = afterTyping(html);
    const merged = html.replace('word', 'word!').replace('two', 'three');
    const theirs = html.replace('two', 'three');
    expect(mergeBody(html, editor.html(), theirs)).toEqual([merged]);
    editor.replace(merged);
    expect(editor.types()).toEqual([type]);
    expect(editor.html()).toBe(merged);
  });
});

test.each([
  ...BLOCKS,
  ['table', '<table><tbody><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></tbody></table>'],
  ['bulletList', '<ul><li>a</li><li>b</li></ul>'],
])('a picture that is dropped anywhere on a %s arrives, and does not split it', (_type, html) => {
  const dropped = pictureHtml({ src: '/dropped.png' });
  const tagsOf = (body: string) => body.match(/<(?!\/|p>)[^>]*>/g)?.sort();
  for (let position = 0; position <= open(html).doc().content.size; position++) {
    const editor = open(html);
    editor.change((transaction) => placeBlocks(transaction, position, [dropped]));
    expect(tagsOf(editor.html()), `at ${position}`).toEqual(tagsOf(html + dropped));
  }
});

describe("WordPress's comments", () => {
  const wrap = (name: string, html: string, gap = '\n') =>
    `<!-- wp:${name} -->${gap}${html}${gap}<!-- /wp:${name.split(' ')[0]} -->`;
  const paragraph = (text: string) => wrap('paragraph', `<p>${text}</p>`);

  test.each([
    ['paragraph', paragraph('word')],
    ['heading', wrap('heading {"level":3,"a":"b>c"}', '<h3>word</h3>', '\r\n')],
    [
      'bulletList',
      wrap('list', `<ul>\n${wrap('list-item', '<li>word</li>')}\n${wrap('list-item', '<li>b</li>')}\n</ul>`),
    ],
    ['blockquote', wrap('quote', `<blockquote>\n${paragraph('word')}\n<cite>Someone</cite></blockquote>`)],
    ['container', wrap('columns', `<div>\n${wrap('column', `<div>\n${paragraph('word')}\n</div>`)}\n</div>`)],
    [
      'gallery',
      wrap(
        'gallery',
        `<figure class="wp-block-gallery">\n${wrap('image', pictureHtml({ src: 'a', captionHtml: 'word' }))}\n</figure>`,
      ),
    ],
    ['paragraph', wrap('shortcode', '[word]')],
    ['rawBlock', wrap('html', '<form>word</form>', '')],
  ])('around a %s are out of sight, and outlast an edit', (type, block) => {
    const html = `${paragraph('before')}\n\n${block}\n${paragraph('after')}\n`;
    const editor = afterTyping(html);
    expect(editor.types()).toEqual(['paragraph', type, 'paragraph']);
    expect(
      editor.doc().textBetween(0, editor.doc().content.size, '', (leaf) => leaf.attrs.html),
    ).not.toContain('wp:');
    expect(editor.html()).toBe(html.replace('word', 'word!'));
  });

  test('are out of sight in a quote whose source follows on the same line', () => {
    const quote = wrap('quote', `<blockquote>${paragraph('word')}<cite>Someone</cite></blockquote>`);
    expect(open(quote).doc().textContent).toBe('wordSomeone');
  });

  test('go with their block when it is deleted, and come back with it', () => {
    const html = `${wrap('heading', '<h2>Top</h2>')}\n\n${paragraph('word')}`;
    const editor = afterTyping(html);
    editor.change((transaction) => closeHistory(transaction).delete(0, 5));
    expect(editor.html().trim()).toBe(paragraph('word!'));
    editor.undo();
    expect(editor.html()).toBe(html.replace('word', 'word!'));
  });

  test('stay in view where one is a block of its own', () => {
    expect(open('<!-- wp:latest-posts /-->').doc().textContent).toBe('<!-- wp:latest-posts /-->');
  });
});

describe('footnotes', () => {
  const mark = footnoteMarkHtml;
  const list = (...names: string[]) => footnotesHtml(names.map((name) => ({ name, html: `Note ${name}` })));
  const BODY = `<p>First words here.</p>\n<p>Second${mark('a', 1)} and third${mark('b', 2)} of all.</p>\n${list('a', 'b')}`;

  function withNoteAfter(word: string, note: string, html = BODY) {
    const editor = open(html);
    editor.moveAfter(word);
    editor.change((tr) => addFootnote({ tr }));
    editor.type(`Note ${note}`);
    const id = new RegExp(`id="(fn-\\w+)">Note ${note}<`).exec(editor.html())![1];
    return editor.html().replaceAll(id, `fn-${note}`);
  }

  test('are numbered and listed in the order of the text', () => {
    expect(withNoteAfter('First', 'c')).toBe(
      `<p>First${mark('c', 1)} words here.</p>\n<p>Second${mark('a', 2)} and third${mark('b', 3)} of all.</p>\n${list('c', 'a', 'b')}`,
    );
  });

  test('lose their note with their mark, and get it back by undo', () => {
    const editor = open(BODY);
    editor.moveAfter('Second');
    editor.change((tr) => tr.delete(tr.selection.from, tr.selection.from + 1));
    expect(editor.html()).toBe(
      `<p>First words here.</p>\n<p>Second and third${mark('b', 1)} of all.</p>\n${list('b')}`,
    );
    editor.undo();
    expect(editor.html()).toBe(BODY);
  });

  test('lose their marks with the list', () => {
    const editor = open(BODY);
    editor.change((tr) => tr.delete(tr.doc.content.size - tr.doc.lastChild!.nodeSize, tr.doc.content.size));
    expect(editor.html()).toBe('<p>First words here.</p>\n<p>Second and third of all.</p>\n');
  });

  test('keep a note whose mark is in raw HTML', () => {
    const html = `<p>First</p>\n<form>${mark('a', 1)}</form>\n${list('a')}`;
    expect(withNoteAfter('First', 'c', html)).toContain(list('c', 'a'));
  });

  test('that two people add at once merge into one list', () => {
    const mine = withNoteAfter('all.', 'd', withNoteAfter('First', 'c'));
    const theirs = withNoteAfter('here.', 'f', withNoteAfter('and', 'e')).replace('Note b', 'Better b');
    expect(mergeBody(BODY, mine, theirs).join('')).toBe(
      `<p>First${mark('c', 1)} words here.${mark('f', 2)}</p>\n` +
        `<p>Second${mark('a', 3)} and${mark('e', 4)} third${mark('b', 5)} of all.${mark('d', 6)}</p>\n` +
        list('c', 'f', 'a', 'e', 'b', 'd').replace('Note b', 'Better b'),
    );
  });

  test('merge when each person adds the first', () => {
    const base = '<p>One</p>\n<p>Two</p>';
    expect(mergeBody(base, withNoteAfter('Two', 'b', base), withNoteAfter('One', 'a', base)).join('')).toBe(
      `<p>One${mark('a', 1)}</p>\n<p>Two${mark('b', 2)}</p>\n${list('a', 'b')}`,
    );
  });
});
