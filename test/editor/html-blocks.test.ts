import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitBlocks } from '../../common/html-blocks';

test.each([
  ['nothing', []],
  ['white space alone', [' \n']],
  ['blocks, each with the white space after it', ['\n<h2>a</h2>\r\n\r\n', '<p>b</p>', '<hr>\n']],
  ['a run of text and inline elements', ['<p>a</p>\n', 'b <em>c</em> <!--more--> <img src=d>\n', '<p>e</p>']],
  ['comments between blocks', ['<!-- wp:paragraph -->\n', '<p>a</p>\n', '<!-- /wp:paragraph -->']],
  ['nested blocks', ['<div><p>a</p><p>b</p></div>', '<ul><li>c<li>d</ul>']],
  ['paragraphs without end tags', ['<p>a\n', '<p>b']],
  ['an unclosed quote', ['<p class="lead>one</p><p>two</p>']],
  ['a stray end tag', ['<p>a</p></div>\n', '<p>b</p>']],
  ['text that the parser moves out of a table', ['<p>a</p>', '<table>b<tr><td>c</table>', '<p>d</p>']],
  ['characters outside the basic plane', ['<p>🎉</p>', '<p>𠮷</p>']],
])('cuts %s', (_, slices) => {
  expect(splitBlocks(slices.join(''))).toEqual(slices);
});

test('the slices of any markup join to exactly that markup', () => {
  const tags = 'p div b a table tr td li pre script textarea svg template select body plaintext'.split(' ');
  const piece = fc.oneof(
    fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} x="`])),
    fc.constantFrom('<!--', '-->', '<', '>', '"', '&amp', '\r\n', '\n\n', ' ', '\0', '\ud800', '\ufeff'),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const slices = splitBlocks(pieces.join(''));
      expect(slices.join('')).toBe(pieces.join(''));
      expect(slices).not.toContain('');
    }),
    { seed: 1, numRuns: 5000 },
  );
});
