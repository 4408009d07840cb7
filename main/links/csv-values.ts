import { isDay } from '../../common/days';
import { RubricError } from '../../common/errors';

/** Which comes first in a date such as 01/02/2024. */
export type DateOrder = 'day-first' | 'month-first';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME =
  /(?:T|[ ,]+(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT)? ?(?:([+-])(\d\d):?(\d\d)?)?(?: UTC)?$/i;
const YEAR_LAST = /^(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b/;
/** Spreadsheets count days from 30 December 1899. */
const SPREADSHEET_EPOCH_DAYS = 25_569;

/** The order that this date proves, `either` if it could be read both ways, or nothing if it does not matter. */
export function orderShownBy(text: string): DateOrder | 'either' | undefined {
  const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
  if (!first || Number(first) === Number(second)) return undefined;
  if (Number(first) > 12 || separator === '.') return 'day-first';
  return Number(second) > 12 ? 'month-first' : 'either';
}

function partsOf(date: string, order: DateOrder | undefined): (string | number | undefined)[] {
  const yearFirst = /^(\d{4})[/.-](\d\d?)[/.-](\d\d?)$/.exec(date) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(date);
  if (yearFirst) return yearFirst.slice(1);
  const [whole, first, , second, year] = YEAR_LAST.exec(date) ?? [];
  if (whole === date) {
    const shown = orderShownBy(date);
    if (shown === 'either' && !order) return [];
    return (shown === 'either' ? order : shown) === 'month-first'
      ? [year, first, second]
      : [year, second, first];
  }
  const words = date.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = MONTHS.findIndex((name) => words.some((word) => word.startsWith(name))) + 1;
  const [day, namedYear, extra] = date.match(/\d+/g) ?? [];
  return extra ? [] : [namedYear, month, day];
}

/**
 * Epoch seconds of a date as exports and spreadsheets write it, in UTC unless it has an offset. A day with no time
 * stands for its start, or for an expiry its end.
 */
export function parseDate(text: string, edge: 'start' | 'end', order?: DateOrder): number {
  if (/^\d{9,10}$/.test(text)) return Number(text);
  if (/^\d{12,13}$/.test(text)) return Math.floor(Number(text) / 1000);
  const wholeDay = edge === 'end' ? 86_399 : 0;
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    const days = Number(text.replace(',', '.')) - SPREADSHEET_EPOCH_DAYS;
    return Math.round(days * 86_400) + (Number.isInteger(days) ? wholeDay : 0);
  }

  const spaced = text.length > 60 ? '' : text.replace(/\s+/g, ' ');
  const time = TIME.exec(spaced);
  const [year = '', month = '', day = ''] = partsOf(spaced.slice(0, time?.index), order);
  const twoDigits = (part: string | number) => String(part).padStart(2, '0');
  const date = `${String(year).padStart(4, '20')}-${twoDigits(month)}-${twoDigits(day)}`;
  const [, hour = 0, minute = 0, second = 0, half, sign, offsetHours = 0, offsetMinutes = 0] = time ?? [];
  if (!isDay(date) || year === '' || Number(hour) > 23 || Number(minute) > 59)
    throw new RubricError(
      'bad-input',
      `“${text}” is not a date. Write it as 2025-01-31 or 2025-01-31 14:00.`,
    );

  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  const seconds = time ? (hours * 60 + Number(minute) - offset) * 60 + Number(second) : wholeDay;
  return Date.parse(date) / 1000 + seconds;
}

/** Clicks are whole, so a separator before three digits groups thousands, whichever sign it is. */
export function parseCount(text: string): number {
  const digits = /^(\d{1,15}|\d{1,3}(?:[,.'’\s]\d{2,3}){0,3}[,.'’\s]\d{3})(?:[.,]00?)?$/.exec(text)?.[1];
  if (digits === undefined) throw new RubricError('bad-input', `“${text}” is not a whole number of clicks.`);
  return Number(digits.replace(/\D/g, ''));
}

export function parseYesOrNo(text: string): boolean {
  if (/^(true|yes|y|1|x)$/i.test(text)) return true;
  if (/^(false|no|n|0)$/i.test(text)) return false;
  throw new RubricError('bad-input', `“${text}” is neither yes nor no.`);
}
