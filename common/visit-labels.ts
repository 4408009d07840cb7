import type { Day, Period } from './days';
import { VISIT_FIELDS, type Selection, type VisitField } from './visits';

export const FIELD_LABELS: Record<VisitField, { one: string; many: string }> = {
  page: { one: 'Page', many: 'Pages' },
  link: { one: 'Link', many: 'Links' },
  source: { one: 'Source', many: 'Sources' },
  medium: { one: 'Medium', many: 'Mediums' },
  campaign: { one: 'Campaign', many: 'Campaigns' },
  referrer: { one: 'Referrer', many: 'Referrers' },
  country: { one: 'Country', many: 'Countries' },
  browser: { one: 'Browser', many: 'Browsers' },
  device: { one: 'Device', many: 'Devices' },
  rule: { one: 'Rule', many: 'Rules' },
};

const regions = new Intl.DisplayNames(undefined, { type: 'region' });

/** The name of a country given by its two letters. Any other text stays as it is. */
export const countryName = (code: string) => (/^[A-Z]{2}$/.test(code) && regions.of(code)) || code;

/** A path as an address bar shows it. */
export function readablePath(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

export function valueLabel(field: VisitField, name: string): string {
  if (field === 'page') return readablePath(name);
  if (field === 'link') return name.startsWith('(') ? name : `/${name}`;
  return field === 'country' ? countryName(name) : name;
}

/** Each condition in words, as an export states it. */
export function describeSelection({ filter = {}, tags, author, article }: Selection): string[] {
  const conditions = VISIT_FIELDS.flatMap((field) => {
    const values = filter[field]?.map((name) => valueLabel(field, name));
    return values ? `${FIELD_LABELS[field].one}: ${values.join(' or ')}` : [];
  });
  if (tags) conditions.push(`Tags: ${tags}`);
  if (author) conditions.push(`Author: ${author}`);
  if (article) conditions.push(`Article: ${article.title}`);
  return conditions;
}

/** Says from which day a filter applies, if that is inside the period. */
export const describePartialDays = ({ detailedFrom, period }: { detailedFrom?: Day; period: Period }) =>
  detailedFrom !== undefined && detailedFrom > period.from
    ? [
        `Days before ${detailedFrom} have only totals for each field, so the filter applies in full only from that day.`,
      ]
    : [];

interface Axis {
  grain: 'minute' | 'hour' | 'day';
  /** Epoch seconds; for days, the UTC midnight of each date. */
  starts: number[];
  timeZone: string;
}

export function stepLabels({ grain, starts, timeZone }: Axis): string[] {
  const year = starts.length > 365 ? 'numeric' : undefined;
  const format = new Intl.DateTimeFormat(
    undefined,
    grain === 'day'
      ? { year, month: 'short', day: 'numeric', timeZone: 'UTC' }
      : { timeStyle: 'short', timeZone },
  );
  return starts.map((start) => format.format(start * 1000));
}

const signedPercent = new Intl.NumberFormat(undefined, { style: 'percent', signDisplay: 'exceptZero' });

/** How a figure stands against that of the period before. */
export const describeChange = (value: number, before: number) =>
  before === 0 && value > 0 ? 'new' : signedPercent.format(before && value / before - 1);
