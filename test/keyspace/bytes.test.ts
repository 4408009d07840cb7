import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeText, escapeBytes, unescapeBytes } from '../../common/bytes';
import { hexView, indentJson, textView } from '../../common/value-views';

const anyBytes = fc
  .array(
    fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\\', '\\x41', '\r\n'),
    ),
  )
  .map((pieces) => pieces.map((piece) => Buffer.from(piece).toString('latin1')).join(''));

test('any bytes come back from their escaped name, their text view and their hex view', () => {
  fc.assert(
    fc.property(anyBytes, (bytes) => {
      expect(unescapeBytes(escapeBytes(bytes))).toBe(bytes);
      for (const view of [textView(bytes), hexView(bytes)]) expect(view.parse(view.text)).toBe(bytes);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('text stands as itself, and only what is not text is escaped', () => {
  expect(escapeBytes(encodeText('映画:🎉'))).toBe('映画:🎉');
  expect(escapeBytes('\x00\x01\x1e\xac\xed\\')).toBe('\\x00\\x01\\x1e\\xac\\xed\\\\');
  expect(textView(encodeText('C:\\é\n'))).toMatchObject({ text: 'C:\\é\n', escaped: false });
  // A text box would turn CR LF into LF.
  expect(textView('a\r\nb')).toMatchObject({ text: 'a\\x0d\nb', escaped: true });
});

test('a malformed escape or hex digit is refused with the rule', () => {
  expect(() => unescapeBytes('a\\qb')).toThrow('Write a backslash as');
  expect(() => hexView('').parse('4 1f')).toThrow('two digits');
});

test('indented JSON keeps every digit and every string', () => {
  expect(indentJson('{"id":248480010225057793,"zip":"00014","a":[],"s":"{,\\"","n":[1.10]}')).toBe(
    '{\n  "id": 248480010225057793,\n  "zip": "00014",\n  "a": [],\n  "s": "{,\\"",\n  "n": [\n    1.10\n  ]\n}',
  );
  expect(indentJson('00014')).toBeUndefined();
});
