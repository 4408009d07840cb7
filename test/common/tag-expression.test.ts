import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ExpressionError, parseExpression, quoteTag } from '../../common/tag-expression';
import { unknownTags } from '../../common/unknown-tags';

const tag = (name) => ({ type: 'tag', name });

it('binds NOT tightest, then AND, in any letter case', () => {
  expect(parseExpression('a or Not b AND c')).toEqual({
    type: 'or',
    operands: [tag('a'), { type: 'and', operands: [{ type: 'not', operand: tag('b') }, tag('c')] }],
  });
});

it.each([
  ['(a AND', 'At position 7: expected a tag, NOT or "(", but the expression ends.'],
  ['(a', 'At position 3: expected AND, OR or ")", but the expression ends.'],
  ['a)', 'At position 2: expected AND or OR, but found ")".'],
  [
    'Getting Started',
    'At position 9: expected AND or OR, but found "Started". Put a tag of several words in quotes.',
  ],
  ['a OR "b', 'At position 6: this quotation mark is never closed.'],
  ['('.repeat(40), 'nests at most 32 deep'],
  [Array(101).fill('a').join(' OR '), 'at most 100 tags'],
  ['a'.repeat(4001), 'at most 4000 characters'],
])('says where mistake %# is and what was expected', (source, message) => {
  expect(() => parseExpression(source)).toThrow(message);
});

it('reads curly quotes as quotes', () => {
  expect(parseExpression('“Getting Started”')).toEqual(tag('Getting Started'));
});

it('reads back any quoted tag', () => {
  const name = fc.string({ unit: fc.constantFrom(...'a ("\\)“”#映'), minLength: 1 });
  fc.assert(
    fc.property(name, (text) => void expect(parseExpression(quoteTag(text))).toEqual(tag(text))),
    { seed: 1 },
  );
});

it('answers any text with a result or a position inside it', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '(', ')', '"', '\\', ' AND ', ' or ', 'NOT ', '\n', '\ud800'),
    maxLength: 30,
  });
  fc.assert(
    fc.property(text, (source) => {
      try {
        parseExpression(source);
      } catch (error) {
        expect(error).toBeInstanceOf(ExpressionError);
        expect(error.to).toBeLessThanOrEqual(source.length);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

it('offers the nearest tag for one that does not exist', () => {
  expect(unknownTags(['Movie', 'musik', 'zzzzzz'], ['movie', 'Music'])).toEqual([
    { name: 'musik', nearest: 'Music' },
    { name: 'zzzzzz', nearest: undefined },
  ]);
});
