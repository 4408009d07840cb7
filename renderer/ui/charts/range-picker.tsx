import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useState } from 'react';
import { isDay, type Period } from '../../../common/days';

const CHOSEN_DATES = 'chosen dates';

interface RangePickerProps<Preset extends string> {
  /** Each preset's label. A preset moves with the clock; chosen dates stay. */
  presets: Record<Preset, string>;
  value: Preset | Period;
  /** The days on show, from which choosing dates starts. */
  period: Period;
  onChange: (value: Preset | Period) => void;
}

function Dates({ period, onChange }: { period: Period; onChange: (period: Period) => void }) {
  // A date is typed part by part, and passes through states that are no period.
  const [typed, setTyped] = useState<Period>();
  const shown = typed ?? period;
  const field = (end: keyof Period, label: string) => (
    <TextInput
      type="date"
      size="xs"
      aria-label={label}
      value={shown[end]}
      error={typed !== undefined}
      onChange={({ currentTarget }) => {
        const next = { ...shown, [end]: currentTarget.value };
        const whole = isDay(next.from) && isDay(next.to) && next.from >= '1970' && next.from <= next.to;
        setTyped(whole ? undefined : next);
        if (whole) onChange(next);
      }}
    />
  );
  return (
    <>
      {field('from', 'First day')}
      {field('to', 'Last day')}
    </>
  );
}

export function RangePicker<Preset extends string>(props: RangePickerProps<Preset>) {
  const { presets, value, period, onChange } = props;
  return (
    <Group gap={6} wrap="nowrap">
      <NativeSelect
        size="xs"
        aria-label="Period"
        value={typeof value === 'string' ? value : CHOSEN_DATES}
        data={[
          ...Object.entries<string>(presets).map(([preset, label]) => ({ value: preset, label })),
          { value: CHOSEN_DATES, label: 'Choose dates' },
        ]}
        onChange={({ currentTarget }) =>
          onChange(currentTarget.value === CHOSEN_DATES ? period : (currentTarget.value as Preset))
        }
      />
      {typeof value !== 'string' && <Dates period={value} onChange={onChange} />}
    </Group>
  );
}
