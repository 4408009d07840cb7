import type { VisitField } from '../../common/visits';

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
  values.map((value) => value.replaceAll(SEPARATOR, '%00')).join(SEPARATOR);

export const splitFields = (value: string) => value.split(SEPARATOR);

/** Whether a request of this kind is a visit. */
export const isVisit = (kind: string | undefined) => kind === 'view' || kind === 'click';

/** A request without its time. A column that says nothing about it is empty, and then passes no filter. */
export type Row = Record<Column, string>;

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

/** Numbers texts in the order in which they first come. */
export class Dictionary {
  readonly values: string[] = [];
  readonly #places = new Map<string, number>();

  placeOf(value: string): number {
    let place = this.#places.get(value);
    if (place === undefined) this.#places.set(value, (place = this.values.push(value) - 1));
    return place;
  }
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
  /** Each row's number, by a hash of the row. Where two rows have one hash, the later takes the next that is free. */
  readonly #numbers = new Map<number, number>();

  /** Returns whether the row is new. */
  add(minute: number, row: Row, count: number): boolean {
    const { columns, minutes, counts } = this.rows;
    const place = this.#dictionaries.place.placeOf(row.place);
    const origin = this.#dictionaries.origin.placeOf(row.origin);
    const reader = this.#dictionaries.reader.placeOf(row.reader);
    const outcome = this.#dictionaries.outcome.placeOf(row.outcome);
    const mixed =
      Math.imul(place | (origin << 16), 0x9e3779b1) ^ Math.imul(reader | (minute << 16), 0x85ebca6b);
    // Thirty bits are a small integer to V8, which a Map finds fastest.
    let hash = (mixed >>> 2) ^ outcome;
    for (let at; (at = this.#numbers.get(hash)) !== undefined; hash++) {
      const isEqual =
        minutes[at] === minute &&
        columns.place[at] === place &&
        columns.origin[at] === origin &&
        columns.reader[at] === reader &&
        columns.outcome[at] === outcome;
      if (!isEqual) continue;
      counts[at] = (counts[at] ?? 0) + count;
      return false;
    }
    this.#numbers.set(hash, counts.length);
    columns.place.push(place);
    columns.origin.push(origin);
    columns.reader.push(reader);
    columns.outcome.push(outcome);
    minutes.push(minute);
    counts.push(count);
    return true;
  }
}

export function rowAt({ dictionaries, columns }: Rows, at: number): Row {
  return {
    place: dictionaries.place[columns.place[at] ?? 0] ?? '',
    origin: dictionaries.origin[columns.origin[at] ?? 0] ?? '',
    reader: dictionaries.reader[columns.reader[at] ?? 0] ?? '',
    outcome: dictionaries.outcome[columns.outcome[at] ?? 0] ?? '',
  };
}
