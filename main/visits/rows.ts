import type { VisitField } from '../../common/visits';
import { Dictionary, type Term } from './dictionary';

/** `kind` and `status` describe any request. The other fields describe a visit, which is a view or a click. */
export type Field = VisitField | 'kind' | 'status';

/**
 * Fields that go together share a column, whose values are those of the fields joined by SEPARATOR. So a row is four
 * small numbers, a time and a count. Fields are only ever added at the end of a column.
 */
export const COLUMN_FIELDS = {
  place: ['page', 'link', 'rule'],
  origin: ['source', 'medium', 'campaign', 'referrer'],
  reader: ['country', 'browser', 'device'],
  outcome: ['kind', 'status'],
} as const satisfies Record<string, Field[]>;

export type Column = keyof typeof COLUMN_FIELDS;
export const COLUMNS = Object.keys(COLUMN_FIELDS) as Column[];

export const byColumn = <Value>(create: (column: Column) => Value) =>
  Object.fromEntries(COLUMNS.map((column) => [column, create(column)])) as Record<Column, Value>;

const SEPARATOR = '\0';

export const joinFields = (...values: string[]) =>
  values
    .map((value) => (value.includes(SEPARATOR) ? value.replaceAll(SEPARATOR, '%00') : value))
    .join(SEPARATOR);

export const splitFields = (value: string) => value.split(SEPARATOR);

/** Whether a request of this kind is a visit. */
export const isVisit = (kind: string | undefined) => kind === 'view' || kind === 'click';

/** A request without its time. A column that says nothing about it is empty, and then passes no filter. */
export type Row = Record<Column, string | Term>;

/** Rows of one UTC day. A column holds places in its dictionary. */
export interface Rows<Numbers = ArrayLike<number>> {
  dictionaries: Record<Column, string[]>;
  columns: Record<Column, Numbers>;
  /** Since midnight. All but recent rows have the first minute of their quarter of an hour. */
  minutes: Numbers;
  counts: Numbers;
}

/** A place in a dictionary then fits two bytes. */
export const MOST_ROWS = 65_535;

const placeIn = (dictionary: Dictionary, value: string | Term) =>
  typeof value === 'string' ? dictionary.placeOf(value) : value.placeIn(dictionary);

function hashOf(minute: number, place: number, origin: number, reader: number, outcome: number): number {
  const mixed =
    Math.imul(place | (origin << 16), 0x9e3779b1) + Math.imul(reader | (minute << 16), 0x85ebca6b) + outcome;
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 12;
}

/** Collects up to MOST_ROWS rows, and merges those that are equal. */
export class RowBuilder {
  readonly #dictionaries = byColumn(() => new Dictionary());
  readonly rows: Rows<number[]> = {
    dictionaries: byColumn((column) => this.#dictionaries[column].values),
    columns: byColumn(() => []),
    minutes: [],
    counts: [],
  };
  /** A hash table of the rows' numbers, counted from 1. It is never more than half full. */
  #table = new Uint16Array(256);

  /** Returns whether the row is new. */
  add(minute: number, row: Row, count: number): boolean {
    const { columns, minutes, counts } = this.rows;
    const place = placeIn(this.#dictionaries.place, row.place);
    const origin = placeIn(this.#dictionaries.origin, row.origin);
    const reader = placeIn(this.#dictionaries.reader, row.reader);
    const outcome = placeIn(this.#dictionaries.outcome, row.outcome);
    const mask = this.#table.length - 1;
    let slot = hashOf(minute, place, origin, reader, outcome) & mask;
    for (let at; (at = (this.#table[slot] ?? 0) - 1) >= 0; slot = (slot + 1) & mask) {
      const isEqual =
        columns.place[at] === place &&
        minutes[at] === minute &&
        columns.origin[at] === origin &&
        columns.reader[at] === reader &&
        columns.outcome[at] === outcome;
      if (!isEqual) continue;
      counts[at] = (counts[at] ?? 0) + count;
      return false;
    }
    columns.place.push(place);
    columns.origin.push(origin);
    columns.reader.push(reader);
    columns.outcome.push(outcome);
    minutes.push(minute);
    this.#table[slot] = counts.push(count);
    if (2 * counts.length > mask) this.#grow();
    return true;
  }

  #grow(): void {
    const { columns, minutes } = this.rows;
    const table = (this.#table = new Uint16Array(8 * this.#table.length));
    const { place, origin, reader, outcome } = columns;
    minutes.forEach((minute, at) => {
      let slot = hashOf(minute, place[at] ?? 0, origin[at] ?? 0, reader[at] ?? 0, outcome[at] ?? 0);
      while (table[(slot &= table.length - 1)] !== 0) slot++;
      table[slot] = at + 1;
    });
  }
}

export function rowAt({ dictionaries, columns }: Rows, at: number): Record<Column, string> {
  return {
    place: dictionaries.place[columns.place[at] ?? 0] ?? '',
    origin: dictionaries.origin[columns.origin[at] ?? 0] ?? '',
    reader: dictionaries.reader[columns.reader[at] ?? 0] ?? '',
    outcome: dictionaries.outcome[columns.outcome[at] ?? 0] ?? '',
  };
}
