import { NONE, type VisitField, type VisitFilter } from '../../common/visits';
import type { Totals } from './blocks';
import { DAY_SECONDS } from './days';
import { byColumn, COLUMN_FIELDS, COLUMNS, Dictionary, isVisit, splitFields } from './rows';
import type { Column, Field, Rows } from './rows';

/** Rows that are ready to be counted. */
export interface IndexedRows extends Omit<Rows, 'dictionaries'> {
  /** For each column: the place in the vocabulary of each entry of the block's own dictionary. */
  places: Record<Column, Uint32Array>;
}

/** One dictionary for each column over many blocks, so that a report looks at each distinct text only once. */
export class Vocabulary {
  readonly #dictionaries = byColumn(() => new Dictionary());
  /** For each column and place, the values of its fields. An empty column has none. */
  readonly entries = byColumn((): string[][] => []);

  index({ dictionaries, ...rows }: Rows): IndexedRows {
    const places = byColumn((column) =>
      Uint32Array.from(dictionaries[column], (value) => {
        const place = this.#dictionaries[column].placeOf(value);
        this.entries[column][place] ??= value === '' ? [] : splitFields(value);
        return place;
      }),
    );
    return { ...rows, places };
  }
}

export interface CountQuery {
  /**
   * Rising times in epoch seconds, one more than there are steps. The first `stepsBefore` steps are the period before,
   * and the others the period itself.
   */
  boundaries: number[];
  stepsBefore: number;
  filter: VisitFilter;
  /** The pages or links that get a series of their own. */
  series: string[];
  /** Counts the requests of this kind in place of visits. Totals cannot be counted so. */
  kind?: string;
  /** The name under which a stored value is shown and filtered. */
  rename?: (field: Field, name: string) => string;
}

export interface Share {
  name: string;
  count: number;
  /** In the period before. */
  before: number;
}

/** People type these, in any letter case. Codes of countries and names of browsers are then easy to type too. */
const comparable = (field: Field, name: string) =>
  field === 'page' || field === 'link' || field === 'rule' ? name : name.normalize().toLowerCase();

const MINUTES = DAY_SECONDS / 60;
const OUTSIDE = -1;

function increase(numbers: Float64Array | number[], at: number, amount: number): void {
  numbers[at] = (numbers[at] ?? 0) + amount;
}

/** What the pass over one block reads and fills. Sums have two cells for each entry: the period, and the one before. */
interface Pass {
  stepOfMinute: Int32Array;
  stepsBefore: number;
  passes: Record<Column, Uint8Array>;
  outcomeIsVisit: Uint8Array;
  /** For each place: where its series begins, or OUTSIDE. */
  seriesStarts: Int32Array;
  series: Float64Array;
  sums: Record<Column, Float64Array>;
  visitsByMinute: Float64Array;
  requestsByMinute: Float64Array;
}

/** The hot loop. It does nothing for a row but look numbers up and add. */
function passOver({ columns, minutes, counts }: IndexedRows, pass: Pass): void {
  const {
    stepOfMinute,
    stepsBefore,
    outcomeIsVisit,
    seriesStarts,
    series,
    visitsByMinute,
    requestsByMinute,
  } = pass;
  const { place: places, origin: origins, reader: readers, outcome: outcomes } = columns;
  const { place: placePasses, origin: originPasses, reader: readerPasses } = pass.passes;
  const { place: placeSums, origin: originSums, reader: readerSums, outcome: outcomeSums } = pass.sums;
  for (let row = 0; row < counts.length; row++) {
    const place = places[row] ?? 0;
    const origin = origins[row] ?? 0;
    const reader = readers[row] ?? 0;
    if (((placePasses[place] ?? 0) & (originPasses[origin] ?? 0) & (readerPasses[reader] ?? 0)) === 0)
      continue;
    const minute = minutes[row] ?? 0;
    const step = stepOfMinute[minute] ?? OUTSIDE;
    if (step === OUTSIDE) continue;
    const cell = step < stepsBefore ? 1 : 0;
    const outcome = outcomes[row] ?? 0;
    const count = counts[row] ?? 0;
    increase(outcomeSums, 2 * outcome + cell, count);
    increase(requestsByMinute, minute, count);
    if (outcomeIsVisit[outcome] === 0) continue;
    increase(visitsByMinute, minute, count);
    increase(placeSums, 2 * place + cell, count);
    increase(originSums, 2 * origin + cell, count);
    increase(readerSums, 2 * reader + cell, count);
    const seriesStart = seriesStarts[place] ?? OUTSIDE;
    if (seriesStart !== OUTSIDE) increase(series, seriesStart + step, count);
  }
}

/** Fills `into` with what `values` has at each of the places. */
function gather<Numbers extends Uint8Array | Int32Array>(
  into: Numbers,
  values: Numbers,
  places: Uint32Array,
) {
  for (let at = 0; at < places.length; at++) into[at] = values[places[at] ?? 0] ?? 0;
  return into;
}

/** Adds up blocks of rows and totals into every breakdown at once. The vocabulary must not grow meanwhile. */
export function startCount(vocabulary: Vocabulary, query: CountQuery) {
  const { boundaries, stepsBefore, filter, rename = (_: Field, name: string) => name } = query;
  const { entries } = vocabulary;
  const steps = boundaries.length - 1;
  const wanted = new Map(
    (Object.entries(filter) as [VisitField, string[]][]).map(([field, names]): [Field, Set<string>] => [
      field,
      new Set(names.map((name) => comparable(field, name))),
    ]),
  );
  const isWanted = (field: Field, name: string | undefined) =>
    wanted.get(field)?.has(comparable(field, rename(field, name || NONE))) ?? true;

  const passes = byColumn((column) => {
    const fields: readonly Field[] = COLUMN_FIELDS[column];
    if (!fields.some((field) => wanted.has(field))) return new Uint8Array(entries[column].length).fill(1);
    return Uint8Array.from(entries[column], (values) =>
      Number(values.length > 0 && fields.every((field, at) => isWanted(field, values[at]))),
    );
  });
  const outcomeIsVisit = Uint8Array.from(entries.outcome, ([kind]) =>
    Number(query.kind ? kind === query.kind : isVisit(kind)),
  );
  const startOfSeries = new Map(query.series.map((name, at) => [name, at * steps]));
  const seriesStarts = Int32Array.from(
    entries.place,
    ([page, link]) => startOfSeries.get(page || (link ?? '')) ?? OUTSIDE,
  );

  const series = new Float64Array(query.series.length * steps);
  const sums = byColumn((column) => new Float64Array(2 * entries[column].length));
  const visits = new Array<number>(steps).fill(0);
  const requests = new Array<number>(steps).fill(0);
  const hours = new Array<number>(24).fill(0);
  const shares = new Map<Field, Map<string, Share>>();

  function addShare(field: Field, stored: string | undefined, count: number, before: number): void {
    const name = rename(field, stored || NONE);
    const ofField = shares.get(field) ?? new Map<string, Share>();
    const share = ofField.get(comparable(field, name)) ?? { name, count: 0, before: 0 };
    shares.set(field, ofField.set(comparable(field, name), share));
    // Of several spellings the same one is always shown.
    if (name < share.name) share.name = name;
    share.count += count;
    share.before += before;
  }

  function stepsOfDay(dayStart: number): Int32Array {
    const stepOfMinute = new Int32Array(MINUTES).fill(OUTSIDE);
    const minuteAt = (step: number) => Math.max(0, ((boundaries[step] ?? 0) - dayStart) / 60);
    for (let step = 0; step < steps && minuteAt(step) < MINUTES; step++)
      if (minuteAt(step + 1) > 0) stepOfMinute.fill(step, minuteAt(step), minuteAt(step + 1));
    return stepOfMinute;
  }

  /** Adds the blocks of the UTC day that starts at this time. */
  function addRows(dayStart: number, blocks: IndexedRows[]): void {
    const stepOfMinute = stepsOfDay(dayStart);
    const visitsByMinute = new Float64Array(MINUTES);
    const requestsByMinute = new Float64Array(MINUTES);
    for (const block of blocks) {
      const { places } = block;
      const blockSums = byColumn((column) => new Float64Array(2 * places[column].length));
      passOver(block, {
        stepOfMinute,
        stepsBefore,
        passes: byColumn((column) =>
          gather(new Uint8Array(places[column].length), passes[column], places[column]),
        ),
        outcomeIsVisit: gather(new Uint8Array(places.outcome.length), outcomeIsVisit, places.outcome),
        seriesStarts: gather(new Int32Array(places.place.length), seriesStarts, places.place),
        series,
        sums: blockSums,
        visitsByMinute,
        requestsByMinute,
      });
      for (const column of COLUMNS) addSums(sums[column], blockSums[column], places[column]);
    }
    for (let minute = 0; minute < MINUTES; minute++) {
      const step = stepOfMinute[minute] ?? OUTSIDE;
      if (step === OUTSIDE) continue;
      increase(visits, step, visitsByMinute[minute] ?? 0);
      increase(requests, step, requestsByMinute[minute] ?? 0);
      // In a step of one day, this is the hour since local midnight.
      const hour = Math.floor((dayStart + 60 * minute - (boundaries[step] ?? 0)) / 3600);
      if (step >= stepsBefore) increase(hours, Math.min(hour, 23), visitsByMinute[minute] ?? 0);
    }
  }

  /** Totals can answer a filter on one field, and are then broken down by that field alone. */
  function narrow(totals: Totals): Totals {
    const [field, secondField] = wanted.keys();
    if (!field) return totals;
    const kept = secondField ? [] : (totals.fields[field] ?? []).filter(([name]) => isWanted(field, name));
    const kind = totals.fields.kind?.find(([name]) => isVisit(name))?.[0] ?? 'view';
    return {
      fields: { [field]: kept, kind: [[kind, kept.reduce((sum, [, count]) => sum + count, 0)]] },
      hours: [],
    };
  }

  function addTotals(step: number, totals: Totals, { isFiltered = false } = {}): void {
    const { fields, hours: byHour } = isFiltered ? totals : narrow(totals);
    for (const [field, counts] of Object.entries(fields) as [Field, [string, number][]][]) {
      for (const [name, count] of counts) {
        addShare(field, name, step < stepsBefore ? 0 : count, step < stepsBefore ? count : 0);
        if (field === 'kind') increase(requests, step, count);
        if (field === 'kind' && isVisit(name)) increase(visits, step, count);
        const seriesStart = field === 'page' || field === 'link' ? startOfSeries.get(name) : undefined;
        if (seriesStart !== undefined) increase(series, seriesStart + step, count);
      }
    }
    if (step >= stepsBefore) byHour.forEach((count, hour) => increase(hours, hour, count));
  }

  function finish() {
    for (const column of COLUMNS) {
      for (const [place, values] of entries[column].entries()) {
        const count = sums[column][2 * place] ?? 0;
        const before = sums[column][2 * place + 1] ?? 0;
        if (count + before === 0) continue;
        COLUMN_FIELDS[column].forEach((field, at) => {
          // A view has no link, and a click no page or status.
          if (values[at] || !['page', 'link', 'status'].includes(field))
            addShare(field, values[at], count, before);
        });
      }
    }
    return {
      visits,
      requests,
      hours,
      /** Each value of the field that either period has, in no order. */
      sharesOf: (field: Field) => [...(shares.get(field)?.values() ?? [])],
      seriesAt: (at: number) => [...series.subarray(at * steps + stepsBefore, (at + 1) * steps)],
    };
  }

  return { addRows, addTotals, finish };
}

function addSums(sums: Float64Array, blockSums: Float64Array, places: Uint32Array): void {
  for (let cell = 0; cell < blockSums.length; cell++)
    increase(sums, 2 * (places[cell >> 1] ?? 0) + (cell & 1), blockSums[cell] ?? 0);
}


/** The values that the period itself has, the most frequent first. */
export const ranked = (shares: Share[], limit = Infinity): Share[] =>
  shares
    .filter(({ count }) => count > 0)
    .sort((left, right) => right.count - left.count || (left.name < right.name ? -1 : 1))
    .slice(0, limit);
