import { expect, it } from 'vitest';
import { z } from 'zod';
import { defineFormat } from '../../common/stored-format';

const format = defineFormat({
  name: 'The note',
  schema: z.object({ lines: z.array(z.string()), pinned: z.boolean() }),
  upgrades: [({ text }) => ({ lines: text.split('\n') }), (record) => ({ ...record, pinned: false })],
});

it('upgrades a record through each later version in order', () => {
  const value = { lines: ['a', 'b'], pinned: false };
  expect(format.read({ text: 'a\nb' })).toEqual({ value });
  expect(format.read({ version: '2', lines: ['a', 'b'] })).toEqual({ value });
  expect(format.readJson(JSON.stringify(format.write(value)))).toEqual({ value });
});

it('tells a record of a newer version from a damaged one', () => {
  expect(format.read({ version: 4 })).toMatchObject({ problem: 'newer' });
  expect(format.read({ version: 3, lines: [] })).toEqual({
    problem: 'damaged',
    message: 'The note is damaged: its pinned is missing or not valid.',
  });
  for (const text of ['{', 'null', '[]', '{"version":0}', '{"version":"x"}', '{"text":7}'])
    expect(format.readJson(text)).toMatchObject({ problem: 'damaged' });
});
