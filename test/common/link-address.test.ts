import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readUtm, withScheme, withUtm } from '../../common/link-address';

test('UTM fields go before the fragment and leave the other bytes alone', () => {
  expect(
    withUtm('https://example.com/a%2B?k=a%2fb&utm_source=old&x+y#top', { source: 'a&b', medium: 'mail' }),
  ).toBe('https://example.com/a%2B?k=a%2fb&utm_source=a%26b&x+y&utm_medium=mail#top');
  expect(withUtm('https://example.com/?utm_term=x#top', { term: '' })).toBe('https://example.com/#top');
});

test('a UTM field reads back as it was set', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (campaign) => {
      expect(readUtm(withUtm('https://example.com/?a=1#b', { campaign }))).toEqual({ campaign });
    }),
    { seed: 1 },
  );
});

test('only what looks like a host is given a scheme', () => {
  expect(['www.example.com/a', 'javascript:alert(1)', 'a title', '3.14'].map(withScheme)).toEqual([
    'https://www.example.com/a',
    'javascript:alert(1)',
    'a title',
    '3.14',
  ]);
});
