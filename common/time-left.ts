export const TIME_UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** "3 days", "40 sec". */
export function timeLeft(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  const [unit, size] = Object.entries(TIME_UNITS).find(([, length]) => seconds >= 2 * length) ?? [
    'second',
    1,
  ];
  return Math.round(seconds / size).toLocaleString(undefined, { style: 'unit', unit });
}
