import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLineReader } from '../../main/traffic/files/lines';
import { setAside } from '../../main/traffic/files/set-aside';
import { createLineParser } from '../../main/traffic/formats/line';
import { describeRequest } from '../../main/traffic/request';
import { asLog, logLine } from '../support/log-lines';

test('lines that were set aside come back the same, with the columns that an earlier piece declared', () => {
  const reader = createLineReader('');
  const row = (path) => `200 ${path} 10:05:03 2015-05-17`;
  reader.push(Buffer.from(asLog(['#Fields: sc-status cs-uri-stem time date', row('/first')])));
  const lines = [
    ...reader.push(Buffer.from(`${row('/a')}\r\n\r\n${row('/b')}\r\n200 /c`)),
    ...reader.push(Buffer.from(` 10:05:03 2015-05-17\n${logLine('/d')}\n${logLine('/e').split(' "-"')[0]}`)),
    ...reader.end(),
  ].slice(1);
  Object.assign(lines[1], { occurrence: 3, earlier: 'perhaps counted', high: -7, low: 9 });

  const restored = setAside(lines)();

  const comparable = (some) => some.map((line) => ({ ...line, piece: line.piece.bytes }));
  expect(comparable(restored)).toEqual(comparable(lines));
  expect(restored.map(({ parsed }) => parsed.target?.path ?? parsed)).toEqual([
    '/b',
    '/c',
    '/d',
    'The line is cut off.',
  ]);
});

test('a line with any query and any minute is read as the general parser reads it', () => {
  const parse = createLineParser();
  const reader = createLineReader('');
  const parts = ['/a', '.css', '?', '#', '&', 'utm_source=x', ' ', ' HTTP/', 'http://b', '\\x41', 'é'];
  const target = fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((some) => some.join(''));
  const hour = fc.constantFrom('17/May/2015:10', '31/Dec/1989:23', '31/Dec/2099:23', '17/May/2015:24');
  const offset = fc.constantFrom('+0000', '+0545', '-0030');
  const property = fc.property(target, hour, fc.nat(62), offset, (path, start, minute, zone) => {
    const text = logLine(path, { time: `${start}:${String(minute).padStart(2, '0')}:03 ${zone}` });
    const parsed = parse(text);
    const expected = typeof parsed === 'string' ? parsed : describeRequest(parsed);
    expect(reader.push(Buffer.from(`${text}\n`))[0].parsed).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
