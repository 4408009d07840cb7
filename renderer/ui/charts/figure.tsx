import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { describeChange } from '../../../common/visit-labels';
import { formatNumber } from '../format';
import classes from './charts.module.css';

/** How a figure stands against that of the period before. */
export function Change({ value, before }: { value: number; before: number }) {
  return (
    <Text span inherit c={value >= 1.005 * before && value > 0 ? 'var(--good)' : 'dimmed'}>
      {describeChange(value, before)}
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
