import {
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { useRowsInView } from './use-rows-in-view';
import classes from './virtual-table.module.css';

export interface Column<Row> {
  title: string;
  /** Shown instead of the title, which stays the column's accessible name. */
  header?: ReactNode;
  /** A CSS grid track: `120px` or `2fr`. */
  width: string;
  numeric?: boolean;
  cell: (row: Row, index: number) => ReactNode;
}

interface VirtualTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  count: number;
  /** `undefined` while the row is loading. */
  rowAt: (index: number) => Row | undefined;
  onView?: (first: number, last: number) => void;
  /** A click, or Enter. */
  onOpen?: (row: Row) => void;
  /** The space bar. */
  onToggle?: (row: Row, index: number) => void;
  isSelected?: (row: Row) => boolean;
  rowHeight?: number;
}

const HEADER_HEIGHT = 32;

/** A table of any length that draws only the rows in view. It is one tab stop; the arrow keys move in it. */
export function VirtualTable<Row>(props: VirtualTableProps<Row>) {
  const { label, columns, count, rowAt, onOpen, onToggle, isSelected, rowHeight = 40 } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(0);
  const {
    rows: inView,
    height,
    onScroll,
    scrollTo,
  } = useRowsInView(scroller, { count, rowHeight, headerHeight: HEADER_HEIGHT });
  const first = inView[0]?.index ?? 0;
  const last = inView.at(-1)?.index ?? 0;
  const onView = useEffectEvent(() => props.onView?.(first, last));
  useEffect(() => onView(), [first, last]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 15,
      PageUp: -15,
      End: count,
      Home: -count,
    };
    const move = moves[event.key];
    const row = rowAt(cursor);
    if (move !== undefined) {
      const next = Math.max(0, Math.min(count - 1, cursor + move));
      setCursor(next);
      scrollTo(next);
    } else if (event.key === 'Enter' && row) onOpen?.(row);
    else if (event.key === ' ' && row && onToggle) onToggle(row, cursor);
    else return;
    event.preventDefault();
  }

  const gridTemplateColumns = columns.map(({ width }) => `minmax(0, ${width})`).join(' ');
  return (
    <div
      ref={scroller}
      className={classes.table}
      role="grid"
      aria-label={label}
      aria-rowcount={count + 1}
      aria-multiselectable={onToggle && true}
      aria-activedescendant={
        count > cursor && cursor >= first && cursor <= last ? `${id}-${cursor}` : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div
        className={classes.header}
        role="row"
        aria-rowindex={1}
        style={{ gridTemplateColumns, height: HEADER_HEIGHT }}
      >
        {columns.map(({ title, header, numeric }) => (
          <div key={title} role="columnheader" aria-label={title} data-numeric={numeric}>
            {header ?? title}
          </div>
        ))}
      </div>
      <div role="rowgroup" className={classes.rows} style={{ height }}>
        {inView.map(({ index, top }) => {
          const row = rowAt(index);
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              className={classes.row}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={row && isSelected?.(row)}
              data-cursor={index === cursor || undefined}
              data-opens={onOpen && true}
              style={{ gridTemplateColumns, height: rowHeight, top }}
              onClick={(event) => {
                setCursor(index);
                if (row && !(event.target as Element).closest('button, a, input, label')) onOpen?.(row);
              }}
            >
              {columns.map(({ title, numeric, cell }) => (
                <div key={title} role="gridcell" data-numeric={numeric}>
                  {row ? cell(row, index) : <div className={classes.waiting} />}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
