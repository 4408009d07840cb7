import path from 'node:path';
import { ARTICLE_LIMITS, type Kind } from '../../../../common/article';
import type { WrittenDate } from '../../../../common/dates';
import { decodeText, readInside } from '../files';
import { firstText, listOf, splitFrontMatter, type Settings } from '../front-matter';
import type { Visibility } from './visibility';

/** One file of a site, with what its generator makes of it. */
export interface Page {
  file: string;
  /** With the site's defaults. */
  matter: Settings;
  text: string;
  kind: Kind;
  visibility: Visibility;
  /** The file's name, less its date and extension. */
  name: string;
  /** The same with the date. Articles are known again by it. */
  stem: string;
  slug: string;
  date?: WrittenDate;
  tags: string[];
  /** Where the generator put it, unless its pattern has a part that is not known here. */
  address?: string;
  /** Other addresses that led to it. */
  aliases: string[];
  /** For Hugo: the address of each of its terms, and that of its section. */
  terms?: () => { name: string; address: string }[];
  section?: string;
}

export const readText = (root: string, file: string) =>
  splitFrontMatter(decodeText(readInside(root, path.join(root, file), ARTICLE_LIMITS.bodyBytes)));

/** What a path says. A file called `index` goes by its folder, or at the top by `topName`. */
export function nameParts(file: string, topName = 'index') {
  const folders = file.split('/');
  let stem = (folders.pop() ?? '').replace(/\.\w+$/, '');
  if (/^index(\.[\w-]+)?$/.test(stem)) stem = (folders.pop() ?? topName) + stem.slice('index'.length);
  const [, day = '', name = stem] = /^(\d{4}-\d\d?-\d\d?)(?:[-_ ](.+))?$/s.exec(stem) ?? [];
  return { folders, stem, day, name };
}

/** The kind that a page's type or top folder speaks for, if any. */
export function statedKind(matter: Settings, topFolder = ''): Kind | undefined {
  const type = firstText(matter, 'type', 'layout').toLowerCase();
  if (/^(posts?|blog)$/.test(type)) return 'post';
  return [type, topFolder].some((name) => /^_?pages?$/.test(name)) ? 'page' : undefined;
}

/** A string is parted at commas or semicolons. Without any, it is one term, or with `isWords` one term a word. */
export function termsOf(matter: Settings, one: string, many: string, isWords: boolean): string[] {
  const value = matter.get(many);
  const text = firstText(matter, many);
  const parted = text.split(isWords && !/[,;]/.test(text) ? /\s+/ : /[,;]/);
  return [...listOf(matter.get(one)), ...listOf(Array.isArray(value) ? value : parted)];
}

export const usualTags = (matter: Settings, isWords: boolean) => [
  ...termsOf(matter, 'tag', 'tags', isWords),
  ...termsOf(matter, 'category', 'categories', isWords),
];

export const statedAliases = (matter: Settings) =>
  ['aliases', 'redirect_from'].flatMap((name) => listOf(matter.get(name)));

/** Fills in a permalink pattern, unless it has a part for which `valueOf` has nothing. */
export function fillPattern(pattern: string, part: RegExp, valueOf: (name: string) => string | undefined) {
  const unknown: string[] = [];
  const address = pattern.replace(part, (_, name: string) => valueOf(name) ?? String(unknown.push(name)));
  return unknown.length === 0 ? address : undefined;
}

const DAY_MS = 86_400_000;

/** The parts of a day, `YYYY-MM-DD`, that permalinks use. */
export function dayParts(day: string) {
  const [year = '', month = '', dayOfMonth = ''] = day.split('-');
  const date = new Date(day);
  const [weekdayName = '', , monthName = ''] = date.toUTCString().split(/,? /);
  const longName = (options: Intl.DateTimeFormatOptions) => () =>
    date.toLocaleDateString('en', { ...options, timeZone: 'UTC' });
  const dayOfYear = (of: Date) => (of.getTime() - Date.UTC(of.getUTCFullYear(), 0)) / DAY_MS + 1;
  // A week belongs to the year of its Thursday.
  const thursday = new Date(date.getTime() + (4 - (date.getUTCDay() || 7)) * DAY_MS);
  return {
    year,
    month,
    day: dayOfMonth,
    monthName,
    weekdayName,
    longMonthName: longName({ month: 'long' }),
    longWeekdayName: longName({ weekday: 'long' }),
    weekday: date.getUTCDay(),
    dayOfYear: dayOfYear(date),
    week: Math.ceil(dayOfYear(thursday) / 7),
    weekYear: thursday.getUTCFullYear(),
  };
}
