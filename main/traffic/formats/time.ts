import { isDay } from '../../../common/days';
import { remembered } from '../../visitors/remembered';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const COMMON =
  /^(\d\d)\/([a-z]{3})\/(\d{4}):([01]\d|2[0-3]):([0-5]\d):\d\d(?:\.\d+)? ([+-][01]\d):?([0-5]\d)$/i;
const ISO =
  /^(\d{4}-\d\d-\d\d)[T ]([01]\d|2[0-3]):([0-5]\d):\d\d(?:[.,]\d+)? ?(?:Z|([+-][01]\d):?([0-5]\d)?)$/i;
const EPOCH = /^(\d{10})(?:\d{3}|\d{6}|\d{9})?(?:\.\d+)?$/;

const YEAR_1990 = 631_152_000;
const YEAR_2100 = 4_102_444_800;

/** In epoch seconds. Parsing a date is slow, and a log has few. */
const midnightOf = remembered(100_000, (date) => ({ time: isDay(date) ? Date.parse(date) / 1000 : NaN }));

function compose(date: string, hour = '', minute = '', offsetHours = '+00', offsetMinutes = '00'): number {
  const offset = Number(offsetHours) * 60 + Number(offsetMinutes) * (offsetHours.startsWith('-') ? -1 : 1);
  return midnightOf(date).time + 60 * (Number(hour) * 60 + Number(minute) - offset);
}

function minuteOf(text: string): number {
  const common = COMMON.exec(text);
  if (common) {
    const [, day = '', month = '', year = '', ...rest] = common;
    const number = String(MONTHS.indexOf(month.toLowerCase()) + 1).padStart(2, '0');
    return compose(`${year}-${number}-${day}`, ...rest);
  }
  const [, date, ...rest] = ISO.exec(text) ?? [];
  return date ? compose(date, ...rest) : Math.floor(Number(EPOCH.exec(text)?.[1]) / 60) * 60;
}

/** Neighbouring lines mostly differ only in their seconds. This is the text around those of the last time. */
let last: { head: string; tail: string; time: number } | undefined;

/**
 * The start of the minute that a log's time lies in, in epoch seconds, or the reason why it is no time. A time
 * without an offset is refused: it could be in any zone.
 */
export function parseTime(text: string): number | string {
  if (last && text.startsWith(last.head) && text.slice(last.head.length).replace(/^\d\d/, '') === last.tail)
    return last.time;
  const found = minuteOf(text);
  if (!(found >= YEAR_1990 && found < YEAR_2100)) {
    return /^\d{4}-\d\d-\d\d[T ][\d:.,]+$/.test(text)
      ? 'The time has no offset from UTC.'
      : 'The time is not a real date in a known form.';
  }
  // As an integer it is stored in each request itself, and not in a box of its own.
  const time = found >>> 0;
  const seconds = text[2] === '/' ? 18 : text[4] === '-' ? 17 : undefined;
  if (seconds) last = { head: text.slice(0, seconds), tail: text.slice(seconds + 2), time };
  return time;
}
