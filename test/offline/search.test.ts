import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BLANK_ARTICLE } from '../../common/article';
import { DEFAULT_QUERY } from '../../common/article-query';
import { toEntry } from '../../main/offline/mirror';
import { queryEntries } from '../../main/offline/query-mirror';
import { searchFor, searchWords } from '../../main/offline/search-words';

const finds = (typed, body) => searchFor(typed)(searchWords({ ...BLANK_ARTICLE, body }));

it.each([
  ['🎉', 'Party🎉', true],
  ['🎉', 'No party', false],
  ['?!', 'Anything', false],
  ['rubric', 'Tagged #rubric', true],
  ['c++', 'On C++ and C#', true],
  ['c++', 'On C and C#', false],
  ['html', 'これはHTMLタグです', true],
  ['HTMLタグ', 'これはHTMLタグです', true],
  ['サーバー', 'ウェブサーバーの設定', true],
  ['ผู้ใช้', 'สำหรับผู้ใช้ใหม่', true],
])('a search for %s in "%s" gives %s', (typed, body, expected) => {
  expect(finds(typed, body)).toBe(expected);
});

it('finds exactly the beginnings of words', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', '1', 'я', '𐐨'), minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(word, { maxLength: 30 }), word, (words, typed) => {
      expect(finds(typed, words.join(' '))).toBe(words.some((other) => other.startsWith(typed)));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('pages through ties without missing or repeating an article', () => {
  const entries = [...'abcdefg'].map((id, index) =>
    toEntry({ ...BLANK_ARTICLE, status: 'published', id, url: '', updated: 0, date: 1 + (index % 2) }),
  );
  const { page } = queryEntries(entries, DEFAULT_QUERY, '');
  expect([0, 2, 4, 6, 8].flatMap((offset) => page(offset, 2).map(({ id }) => id)).join('')).toBe('fdbgeca');
});
