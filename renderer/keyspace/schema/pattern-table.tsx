import { Text, UnstyledButton } from '@mantine/core';
import { useState, type CSSProperties } from 'react';
import { byteSize } from '../../../common/byte-size';
import type { Pattern } from '../../../main/keyspace/schema/pattern';
import { formatNumber, formatPercent } from '../../ui/format';
import { VirtualTable, type Column } from '../../ui/virtual-table';
import classes from '../keyspace.module.css';
import { PatternName, type PatternsProps } from './pattern-name';

const ORDERS = {
  Pattern: (left: Pattern, right: Pattern) => left.pattern.localeCompare(right.pattern),
  Keys: (left: Pattern, right: Pattern) => right.count - left.count,
  Memory: (left: Pattern, right: Pattern) => (right.bytes ?? 0) - (left.bytes ?? 0),
  'Never expires': (left: Pattern, right: Pattern) => (right.lastingBytes ?? 0) - (left.lastingBytes ?? 0),
};

export function PatternTable({ patterns, chosen, onChoose }: PatternsProps) {
  const [order, setOrder] = useState<keyof typeof ORDERS>('Memory');
  const rows = patterns.toSorted(ORDERS[order]);
  const total = patterns.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
  const sortable = (title: keyof typeof ORDERS) => ({
    title,
    header: (
      <UnstyledButton
        fz="xs"
        aria-label={`Sort by ${title}`}
        aria-pressed={order === title}
        onClick={() => setOrder(title)}
      >
        {title} {order === title && '↓'}
      </UnstyledButton>
    ),
  });

  const columns: Column<Pattern>[] = [
    { ...sortable('Pattern'), width: '1fr', cell: ({ pattern }) => <PatternName pattern={pattern} /> },
    { title: 'Type', width: '76px', cell: ({ type }) => <Text c="dimmed">{type}</Text> },
    { ...sortable('Keys'), width: '76px', numeric: true, cell: ({ count }) => formatNumber(count) },
    {
      ...sortable('Memory'),
      width: chosen ? '84px' : '140px',
      numeric: true,
      cell: ({ bytes }) => (
        <div
          className={classes.share}
          style={{ '--share': `${((bytes ?? 0) / (total || 1)) * 100}%` } as CSSProperties}
        >
          {byteSize(bytes)}
        </div>
      ),
    },
    {
      ...sortable('Never expires'),
      width: '96px',
      numeric: true,
      cell: ({ lastingBytes }) => (
        <Text c={lastingBytes ? undefined : 'dimmed'}>{byteSize(lastingBytes)}</Text>
      ),
    },
    {
      title: 'Expiring',
      width: '56px',
      numeric: true,
      cell: ({ expiring, count }) => (
        <Text c={expiring ? undefined : 'dimmed'}>{formatPercent(expiring / count)}</Text>
      ),
    },
  ];
  return (
    <VirtualTable
      label="Patterns"
      columns={chosen ? columns.slice(0, -2) : columns}
      count={rows.length}
      rowAt={(index) => rows[index]}
      onOpen={onChoose}
      isSelected={(row) => row === chosen}
      rowHeight={34}
    />
  );
}
