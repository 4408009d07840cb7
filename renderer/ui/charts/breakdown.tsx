import { ActionIcon, Button, Text, UnstyledButton } from '@mantine/core';
import { IconArrowUpRight } from '@tabler/icons-react';
import { useState, type KeyboardEvent } from 'react';
import { formatNumber, formatPercent } from '../format';
import classes from './charts.module.css';
import { Change } from './figure';

export interface Share {
  name: string;
  count: number;
  /** The count in the period before. */
  before?: number;
}

/** The way from a row to a screen of its own. */
export interface RowLink {
  label: string;
  open: () => void;
}

interface BreakdownProps<Row extends Share> {
  /** The headings of the names and of the counts: "Country", "Clicks". */
  headings: [string, string];
  /** The largest first. */
  rows: Row[];
  /** What the shares are of, where the rows are only the top of it. */
  total?: number;
  /** Adds each row's change from the period before. */
  compares?: boolean;
  label?: (row: Row) => string;
  /** Stands dimmed after the label. */
  detail?: (row: Row) => string | undefined;
  link?: (row: Row) => RowLink | undefined;
  onChoose?: (row: Row) => void;
  /** Given, rows are switches, and those with these names are on. */
  chosen?: string[];
  /** How many rows show until the user asks for all. */
  folded?: number;
}

/** Tab stops at one row of a table, and the arrow keys go to the others. */
function moveFocus(event: KeyboardEvent<HTMLTableSectionElement>) {
  const rows = [...event.currentTarget.rows];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  const targets: Partial<Record<string, number>> = {
    ArrowUp: at - 1,
    ArrowDown: at + 1,
    Home: 0,
    End: rows.length - 1,
  };
  const target = targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  rows[target]?.querySelector('button')?.focus();
}

/** A ranked table with a bar behind each name. */
export function Breakdown<Row extends Share>(props: BreakdownProps<Row>) {
  const { headings, rows, compares, label = (row: Row) => row.name, onChoose, chosen, folded = 8 } = props;
  const [open, setOpen] = useState(false);
  const [focused, setFocused] = useState<string>();
  const total = props.total ?? rows.reduce((sum, { count }) => sum + count, 0);
  const [largest] = rows;
  if (!largest) return <Text c="dimmed">Nothing in this period.</Text>;
  const shown = open ? rows : rows.slice(0, folded);
  const tabStop = shown.find(({ name }) => name === focused) ?? largest;

  function nameCell(row: Row) {
    const detail = props.detail?.(row);
    const link = props.link?.(row);
    const tabIndex = row === tabStop ? 0 : -1;
    const text = (
      <>
        <bdi>{label(row)}</bdi> {detail && <bdi className={classes.detail}>{detail}</bdi>}
      </>
    );
    return (
      <td title={[label(row), detail].join('\n').trim()}>
        <div className={classes.bar} style={{ width: `${(100 * row.count) / (largest?.count || 1)}%` }} />
        {onChoose ? (
          <UnstyledButton
            className={classes.name}
            tabIndex={tabIndex}
            aria-pressed={chosen?.includes(row.name)}
            onFocus={() => setFocused(row.name)}
          >
            {text}
          </UnstyledButton>
        ) : (
          <span className={classes.name}>{text}</span>
        )}
        {link && (
          <ActionIcon
            className={classes.link}
            size={22}
            tabIndex={tabIndex}
            title={link.label}
            aria-label={link.label}
            onClick={(event) => {
              event.stopPropagation();
              link.open();
            }}
          >
            <IconArrowUpRight size={14} />
          </ActionIcon>
        )}
      </td>
    );
  }

  return (
    <>
      <table className={classes.breakdown} aria-label={`${headings[1]} by ${headings[0].toLowerCase()}`}>
        <thead>
          <tr>
            <th scope="col">{headings[0]}</th>
            <th scope="col">{headings[1]}</th>
            <th scope="col">Share</th>
            {compares && <th scope="col">Change</th>}
          </tr>
        </thead>
        <tbody onKeyDown={moveFocus}>
          {shown.map((row) => (
            // The click of the name's button, also by key, arrives here, so the whole row can be clicked.
            <tr key={row.name} onClick={() => onChoose?.(row)}>
              {nameCell(row)}
              <td>{formatNumber(row.count)}</td>
              <td>{formatPercent(row.count / Math.max(1, total, row.count))}</td>
              {compares && (
                <td>
                  <Change value={row.count} before={row.before ?? 0} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > folded && (
        <Button
          variant="subtle"
          color="gray"
          size="compact-xs"
          mt={6}
          c="dimmed"
          fw={500}
          onClick={() => setOpen(!open)}
        >
          {open ? 'Show fewer' : `Show ${formatNumber(rows.length - folded)} more`}
        </Button>
      )}
    </>
  );
}
