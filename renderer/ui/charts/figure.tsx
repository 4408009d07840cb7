import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatNumber } from '../format';
import classes from './charts.module.css';

const signedPercent = new Intl.NumberFormat(undefined, { style: 'percent', signDisplay: 'exceptZero' });

/** How a figure stands against that of the period before. */
export function Change({ value, before }: { value: number; before: number }) {
  const rise = before === 0 && value > 0 ? 'new' : signedPercent.format(before && value / before - 1);
  return (
    <Text span inherit c={value > before ? 'var(--good)' : 'dimmed'}>
      {rise}
    </Text>
  );
}

interface FigureProps {
  label: string;
  value: number;
  /** The same figure for the period before. */
  before?: number;
  estimate?: boolean;
  format?: (value: number) => string;
  /** A line under the figure, where there is no period before. */
  note?: string;
}

export function Figure({ label, value, before, estimate, format = formatNumber, note }: FigureProps) {
  return (
    <div className={classes.figure} role="group" aria-label={label}>
      <Text c="dimmed">
        {label} {estimate && '(estimate)'}
      </Text>
      <div className={classes.value}>
        {estimate && value > 0 && '≈ '}
        {format(value)}
      </div>
      <Text size="xs" c="dimmed">
        {before === undefined ? (
          note
        ) : before === 0 ? (
          'None in the period before'
        ) : (
          <>
            <Change value={value} before={before} /> from {format(before)} before
          </>
        )}
      </Text>
    </div>
  );
}

/** A row of figures that wraps. */
export function Figures({ children }: { children: ReactNode }) {
  return <div className={classes.figures}>{children}</div>;
}
