import { utcDay, type Day } from './days';
import { RubricError } from './errors';

/** By the zone's name in lower case, of which there are a few hundred. */
const calendars = new Map<string, Intl.DateTimeFormat>();

function calendarOf(timeZone: string): Intl.DateTimeFormat {
  const calendar =
    calendars.get(timeZone.toLowerCase()) ??
    new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  calendars.set(timeZone.toLowerCase(), calendar);
  return calendar;
}

export function isTimeZone(name: string): boolean {
  try {
    return name === 'UTC' || Boolean(calendarOf(name));
  } catch {
    return false;
  }
}

/** The name of a zone as it is properly spelled. */
export function checkTimeZone(typed: string): string {
  const name = typed.trim();
  if (!isTimeZone(name))
    throw new RubricError('bad-input', `"${name}" is not a time zone. Give one such as Europe/Berlin.`);
  const spelled = name === 'UTC' ? name : calendarOf(name).resolvedOptions().timeZone;
  // Intl may answer with an older name, such as Asia/Calcutta. Only the letter case is taken from it.
  return spelled.toLowerCase() === name.toLowerCase() ? spelled : name;
}

/** The day of a time, which is in epoch seconds. */
export function dayIn(timeZone: string, time: number): Day {
  if (timeZone === 'UTC') return utcDay(time * 1000);
  return calendarOf(timeZone)
    .format(time * 1000)
    .replace(/(\d+)\/(\d+)\/(\d+)/, '$3-$1-$2');
}

/** Every time zone's midnight is on a quarter of an hour. */
export const QUARTER_SECONDS = 900;

/** The times, in epoch seconds, at which these days begin. */
export function startsOfDays(timeZone: string, days: Day[]): number[] {
  let offset = 0;
  return days.map((day) => {
    const midnightInUtc = Date.parse(day) / 1000;
    // A day mostly has the offset of the day before.
    let start = midnightInUtc + offset;
    while (dayIn(timeZone, start) < day) start += QUARTER_SECONDS;
    while (dayIn(timeZone, start - QUARTER_SECONDS) >= day) start -= QUARTER_SECONDS;
    offset = start - midnightInUtc;
    return start;
  });
}
