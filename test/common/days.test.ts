import { expect, test } from 'vitest';
import { daysOf, isDay, lastDays, periodBefore } from '../../common/days';

test('a period crosses a leap day, and the one before it is as long', () => {
  const period = lastDays(3, '2024-03-01');
  expect(daysOf(period)).toEqual(['2024-02-28', '2024-02-29', '2024-03-01']);
  expect(periodBefore(period)).toEqual({ from: '2024-02-25', to: '2024-02-27' });
});

test.each(['2025-02-29', '2025-13-01', '2025-1-1', ''])('“%s” is no day', (text) => {
  expect(isDay(text)).toBe(false);
});
