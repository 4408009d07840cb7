import { Dictionary } from './dictionary';
import { byColumn, MOST_ROWS, splitFields, type Column, type Rows } from './rows';

/** Rows that are ready to be counted: their columns hold places in a vocabulary. */
export type IndexedRows = Omit<Rows, 'dictionaries'>;

/** One dictionary for each column over many blocks, so that a report looks at each distinct text only once. */
export class Vocabulary {
  readonly #dictionaries = byColumn(() => new Dictionary());
  /** For each column and place, the values of its fields. An empty column has none. */
  readonly entries = byColumn((): string[][] => []);

  index({ dictionaries, columns, minutes, counts }: Rows): IndexedRows {
    const translate = (column: Column) => {
      const entries = this.entries[column];
      const places = dictionaries[column].map((value) => {
        const place = this.#dictionaries[column].placeOf(value);
        entries[place] ??= value === '' ? [] : splitFields(value);
        return place;
      });
      const own = columns[column];
      const translated =
        entries.length <= 2 ** 16 ? new Uint16Array(own.length) : new Uint32Array(own.length);
      for (let row = 0; row < own.length; row++) translated[row] = places[own[row] ?? 0] ?? 0;
      return translated;
    };
    return { columns: byColumn(translate), minutes, counts };
  }
}

/** The step of a minute that is in neither period, and the series of a place that has none. */
export const OUTSIDE = -1;

export function increase(numbers: Float64Array, at: number, amount: number): void {
  numbers[at] = (numbers[at] ?? 0) + amount;
}

/** What the pass over a day's blocks reads and fills. */
export interface Pass {
  stepOfMinute: Int32Array;
  stepsBefore: number;
  /** For each column that is filtered: 1 at each place that passes. */
  filters: [Column, Uint8Array][];
  outcomeIsVisit: Uint8Array;
  /** For each place: where its series begins. */
  seriesStarts: Int32Array;
  series: Float64Array;
  /** Two cells for each place: the period, and the one before. */
  sums: Record<Column, Float64Array>;
  /** Two cells for each minute: other requests, and visits. */
  byMinute: Float64Array;
}

const ALL_ROWS = Uint16Array.from({ length: MOST_ROWS }, (_, row) => row);
const selected = new Uint16Array(MOST_ROWS);

/** Leaves in `selected` those of the rows that pass, and returns how many. It has no branch to be mispredicted. */
function select(rows: Uint16Array, length: number, column: ArrayLike<number>, passes: Uint8Array): number {
  let kept = 0;
  for (let at = 0; at < length; at++) {
    const row = rows[at] ?? 0;
    selected[kept] = row;
    kept += passes[column[row] ?? 0] ?? 0;
  }
  return kept;
}

/** The hot loop. It does nothing for a row but look numbers up and add. */
export function passOver({ columns, minutes, counts }: IndexedRows, pass: Pass): void {
  let rows = ALL_ROWS;
  let length = counts.length;
  for (const [column, passes] of pass.filters) {
    length = select(rows, length, columns[column], passes);
    rows = selected;
  }

  const { stepOfMinute, stepsBefore, outcomeIsVisit, seriesStarts, series, byMinute } = pass;
  const { place: places, origin: origins, reader: readers, outcome: outcomes } = columns;
  const { place: placeSums, origin: originSums, reader: readerSums, outcome: outcomeSums } = pass.sums;
  const hasSeries = series.length > 0;
  for (let at = 0; at < length; at++) {
    const row = rows[at] ?? 0;
    const minute = minutes[row] ?? 0;
    const step = stepOfMinute[minute] ?? OUTSIDE;
    if (step === OUTSIDE) continue;
    const cell = step < stepsBefore ? 1 : 0;
    const outcome = outcomes[row] ?? 0;
    const count = counts[row] ?? 0;
    const isVisit = outcomeIsVisit[outcome] ?? 0;
    increase(outcomeSums, 2 * outcome + cell, count);
    increase(byMinute, 2 * minute + isVisit, count);
    if (isVisit === 0) continue;
    const place = places[row] ?? 0;
    increase(placeSums, 2 * place + cell, count);
    increase(originSums, 2 * (origins[row] ?? 0) + cell, count);
    increase(readerSums, 2 * (readers[row] ?? 0) + cell, count);
    const seriesStart = hasSeries ? (seriesStarts[place] ?? OUTSIDE) : OUTSIDE;
    if (seriesStart !== OUTSIDE) increase(series, seriesStart + step, count);
  }
}
