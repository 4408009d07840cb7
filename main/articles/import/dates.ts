import { isDay } from '../../../common/days';
import { refuse } from './item-faults';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const SPELLING =
  /^(?:[a-z]{3,9},? (?=\d\d? [a-z]|[a-z]))?(\d+|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\d+|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\d+)(?:(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?)? *(z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?(?: [a-z]+)?)?$/;

const monthNumber = (name: string) =>
  /^\d/.test(name)
    ? Number(name)
    : MONTHS.findIndex((month) => name.length > 2 && month.startsWith(name)) + 1;

function dayOf(text: string, first: string, second: string, third: string): string {
  let [year, month, day] = [first, second, third];
  if (!/^\d{4}$/.test(first)) {
    const [one, other] = [Number(first), Number(second)];
    if (one <= 12 && other <= 12 && one !== other)
      refuse(`In its date "${text}" either number could be the month. Write it as YYYY-MM-DD.`);
    [year, month, day] = Number.isNaN(one) || other > 12 ? [third, first, second] : [third, second, first];
  }
  return `${year}-${String(monthNumber(month)).padStart(2, '0')}-${day.padStart(2, '0')}`;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Seconds east of UTC at an instant. */
function offsetAt(timeZone: string, time: number): number {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  const [, hours, minutes] = /GMT([+-]\d\d):(\d\d)/.exec(clock.format(time * 1000)) ?? [];
  return secondsEast(hours, minutes);
}

const secondsEast = (hours = '+00', minutes = '00') =>
  Number(hours) * 3600 + Number(hours.charAt(0) + minutes) * 60;

/** `YYYY-MM-DDTHH:MM:SS` on the clocks of a time zone. */
export const clockIn = (time: number, timeZone?: string) =>
  new Date((time + (timeZone ? offsetAt(timeZone, time) : 0)) * 1000).toISOString().slice(0, 19);

export interface SpelledDate {
  /** Epoch seconds. */
  time: number;
  /** The day as it was written, which old addresses hold. */
  day: string;
}

/** Reads a date in any spelling that leaves no doubt. One without an offset is in `timeZone`, or else in UTC. */
export function readDate(text: string, timeZone?: string): SpelledDate {
  // Epoch seconds, or milliseconds.
  if (/^\d{9,13}$/.test(text))
    return readDate(new Date(Number(text) * (text.length > 10 ? 1 : 1000)).toISOString());
  const unreadable = () =>
    refuse(`Its date "${text.slice(0, 60)}" cannot be read. Write it as YYYY-MM-DD HH:MM:SS.`);
  const [
    ,
    first = '',
    second = '',
    third = '',
    hour = '0',
    minute = '0',
    seconds = '0',
    half,
    utc,
    east,
    eastMinutes,
  ] = SPELLING.exec(text.slice(0, 60).trim().toLowerCase()) ?? unreadable();
  const day = dayOf(text, first, second, third);
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  if (!isDay(day) || hours > 23 || Number(minute) > 59 || Number(seconds) > 60) unreadable();

  const clock = Date.parse(day) / 1000 + hours * 3600 + Number(minute) * 60 + Number(seconds);
  if (utc || east || !timeZone) return { day, time: clock - secondsEast(east, eastMinutes) };
  return { day, time: clock - offsetAt(timeZone, clock - offsetAt(timeZone, clock)) };
}
