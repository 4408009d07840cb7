// A column is a change to every row, so columns are brought into line before the rows of a table are merged.
import { pairsOf } from './pair-blocks';
import { counterparts, editsOf } from './part-edits';
import { divideBody, dividePart, nameOf, sourceOf, type Divided, type Part } from './parts';
import { allOf, mapVersions, otherSide, type Side, type Versions } from './passage';
import { tagName } from '../html-tokens';

function rowsOf(part: Part): Part[] {
  if (nameOf(part) === 'tr') return [part];
  return dividePart(part).parts.flatMap((child) =>
    /^t(r|head|body|foot)$/.test(nameOf(child)) ? rowsOf(child) : [],
  );
}

const cellsOf = (row: Part) => row.element?.childNodes.filter((node) => 'attrs' in node) ?? [];

const spanOf = ({ attrs }: NonNullable<Part['element']>, name: string) =>
  Math.max(parseInt(attrs.find((attribute) => attribute.name === name)?.value ?? '') || 1, 1);

export function isRagged(table: Part): boolean {
  /** By row, the columns that cells from above stop covering there. */
  const ending = new Map<number, number>();
  let width = 0;
  const widths = rowsOf(table).map((row, index) => {
    width -= ending.get(index) ?? 0;
    for (const cell of cellsOf(row)) {
      const end = index + spanOf(cell, 'rowspan');
      ending.set(end, (ending.get(end) ?? 0) + spanOf(cell, 'colspan'));
      width += spanOf(cell, 'colspan');
    }
    return width;
  });
  return new Set(widths).size > 1;
}

interface Grid {
  table: Part;
  rows: (Divided & { row: Part })[];
  /** For each column, its index in the base. A new one has none. */
  origins: (number | undefined)[];
}

function columnsOf(rows: Divided[]) {
  return (rows[0]?.parts ?? []).map((_, column) => ({
    html: rows.map(({ parts }) => parts[column]?.html).join(''),
  }));
}

/** The three tables cell by cell, if each is a plain grid. */
function gridsOf(tables: Versions<Part>): Versions<Grid> | undefined {
  const grids = mapVersions(tables, (table): Grid => {
    const rows = rowsOf(table).map((row) => ({ ...dividePart(row), row }));
    return { table, rows, origins: rows[0]?.parts.map(() => undefined) ?? [] };
  });
  const isPlain = ({ rows, origins }: Grid) =>
    origins.length > 0 &&
    rows.every(
      ({ parts }) =>
        parts.length === origins.length &&
        parts.every(
          ({ element }) => element && spanOf(element, 'colspan') * spanOf(element, 'rowspan') === 1,
        ),
    );
  if (!allOf(grids).every(isPlain)) return undefined;

  const baseColumns = columnsOf(grids.base.rows);
  grids.base.origins = baseColumns.map((_, index) => index);
  for (const grid of [grids.mine, grids.theirs])
    for (const [origin, column] of pairsOf(baseColumns, columnsOf(grid.rows))) grid.origins[column] = origin;
  return grids;
}

/** A column of the merged table: its index in each version that has it. */
type Column = Partial<Versions<number>>;

function allColumns(grids: Versions<Grid>): Column[] {
  const places: Column[][] = [[], ...grids.base.origins.map((base) => [{ base }])];
  for (const side of ['theirs', 'mine'] as const) {
    let place = 0;
    for (const [index, origin] of grids[side].origins.entries()) {
      if (origin === undefined) places[place]?.push({ [side]: index });
      else Object.assign(places[(place = origin + 1)]?.[0] ?? {}, { [side]: index });
    }
  }
  return places.flat();
}

/** The table with these columns. `missing` may know a cell that it lacks; otherwise that is empty. */
function withColumns(
  { table, rows }: Grid,
  columns: (number | undefined)[],
  missing?: (row: number, column: number) => Part | undefined,
): Part {
  let html = '';
  let done = table.offset;
  for (const [index, { start, parts, end, row }] of rows.entries()) {
    const name = parts.every((cell) => tagName(cell.html) === 'th') ? 'th' : 'td';
    const empty = { ...row, html: `<${name}></${name}>`, lead: undefined };
    const cells = columns.map((own, column) => parts[own ?? -1] ?? missing?.(index, column) ?? empty);
    const usualLead = parts[1]?.lead ?? '';
    html += table.source.slice(done, row.offset);
    html += start + sourceOf(cells.map((cell) => ({ ...cell, lead: cell.lead ?? usualLead }))) + end;
    done = row.offset + row.html.length;
  }
  return divideBody(html + table.source.slice(done, table.offset + table.html.length)).parts[0] ?? table;
}

/** Whether the side that did not delete a column wrote in it. */
function isContested(grids: Versions<Grid>, column: Column, deleter: Side): boolean {
  const keeper = otherSide(deleter);
  if (column.base === undefined || column[deleter] !== undefined || column[keeper] === undefined)
    return false;
  const cells = (version: keyof Column) =>
    grids[version].rows.map(({ parts }) => parts[column[version] ?? -1]);
  const known = new Set(cells('base').map((cell) => cell?.html));
  return cells(keeper).some((cell) => cell && !known.has(cell.html) && dividePart(cell).parts.length > 0);
}

/** For each row of a side, the cells that it had in the base. */
function formerCells(grids: Versions<Grid>, side: Side): (Part[] | undefined)[] {
  const old = grids.base.rows.map(({ row }) => row);
  const fresh = grids[side].rows.map(({ row }) => row);
  const cells = new Map(
    counterparts(old, fresh, editsOf(old, fresh)).map((row, index) => [row, grids.base.rows[index]?.parts]),
  );
  return fresh.map((row) => cells.get(row));
}

/**
 * The three tables with the same columns. If one side deleted a column in which the other wrote, that is given twice:
 * as it is if I have my way, and if they do. `undefined` says that no column changed, or that there is no telling.
 */
export function withSameColumns(tables: Versions<Part>): Record<Side, Versions<Part>> | undefined {
  const grids = gridsOf(tables);
  if (!grids) return undefined;
  const columns = allColumns(grids);
  const isDeleted = ({ base, mine, theirs }: Column) =>
    base !== undefined && (mine === undefined || theirs === undefined);
  if (columns.every((column) => column.base !== undefined && !isDeleted(column))) return undefined;

  const contestedBy = (keeper: Side) =>
    new Set(columns.filter((column) => isContested(grids, column, otherSide(keeper))));
  function tablesKeeping(contested: Set<Column>, all: Versions<Grid>): Versions<Part> {
    const kept = columns.filter((column) => !isDeleted(column) || contested.has(column));
    const indexes = (version: keyof Column) => kept.map((column) => column[version]);
    function sideOf(side: Side) {
      const former = contested.size > 0 ? formerCells(all, side) : [];
      return withColumns(all[side], indexes(side), (row, column) => former[row]?.[kept[column]?.base ?? -1]);
    }
    return { base: withColumns(all.base, indexes('base')), mine: sideOf('mine'), theirs: sideOf('theirs') };
  }
  const myColumns = contestedBy('mine');
  const theirColumns = contestedBy('theirs');
  const mine = tablesKeeping(myColumns, grids);
  return { mine, theirs: myColumns.size + theirColumns.size > 0 ? tablesKeeping(theirColumns, grids) : mine };
}
