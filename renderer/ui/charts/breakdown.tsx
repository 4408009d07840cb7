import { Button, Text, UnstyledButton } from '@mantine/core';
import { useState } from 'react';
import { formatNumber, formatPercent } from '../format';
import classes from './charts.module.css';
import { Change } from './figure';

export interface Share {
  name: string;
  count: number;
  /** The count in the period before. Given, it is shown as a change instead of the share. */
  before?: number;
}

interface BreakdownProps<Row extends Share> {
  /** The headings of the names and of the counts: "Country", "Clicks". */
  headings: [string, string];
  /** The largest first. */
  rows: Row[];
  /** What the shares are of, where the rows are only the top of it. */
  total?: number;
  label?: (row: Row) => string;
  onOpen?: (row: Row) => void;
  /** How many rows show until the user asks for all. */
  folded?: number;
}

/** A ranked table with a bar behind each name. */
export function Breakdown<Row extends Share>(props: BreakdownProps<Row>) {
  const { headings, rows, label = (row: Row) => row.name, onOpen, folded = 8 } = props;
  const [open, setOpen] = useState(false);
  const total = props.total ?? rows.reduce((sum, { count }) => sum + count, 0);
  const [largest] = rows;
  if (!largest) return <Text c="dimmed">Nothing in this period.</Text>;

  return (
    <>
      <table className={classes.breakdown} aria-label={`${headings[1]} by ${headings[0].toLowerCase()}`}>
        <thead>
          <tr>
            <th scope="col">{headings[0]}</th>
            <th scope="col">{headings[1]}</th>
            <th scope="col">{largest.before === undefined ? 'Share' : 'Change'}</th>
          </tr>
        </thead>
        <tbody>
          {(open ? rows : rows.slice(0, folded)).map((row) => (
            <tr key={row.name}>
              <td title={label(row)}>
                <div className={classes.bar} style={{ width: `${(100 * row.count) / largest.count}%` }} />
                {onOpen ? (
                  <UnstyledButton className={classes.name} onClick={() => onOpen(row)}>
                    {label(row)}
                  </UnstyledButton>
                ) : (
                  <span className={classes.name}>{label(row)}</span>
                )}
              </td>
              <td>{formatNumber(row.count)}</td>
              <td>
                {row.before === undefined ? (
                  formatPercent(row.count / Math.max(total, row.count))
                ) : (
                  <Change value={row.count} before={row.before} />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > folded && (
        <Button variant="subtle" color="gray" size="compact-xs" mt={6} onClick={() => setOpen(!open)}>
          {open ? 'Show fewer' : `Show all ${formatNumber(rows.length)}`}
        </Button>
      )}
    </>
  );
}
