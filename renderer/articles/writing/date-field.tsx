import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';

/** `datetime-local` speaks wall-clock time, and `Date` applies the offset in force on that day, not today's. */
const toWallClock = (seconds: number) =>
  seconds === 0 ? '' : new Date(seconds * 1000).toLocaleString('sv').slice(0, 16).replace(' ', 'T');

interface DateFieldProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  /** Epoch seconds, or 0 for none. */
  value: number;
  onChange: (seconds: number) => void;
}

export function DateField({ value, onChange, ...props }: DateFieldProps) {
  // A date that is half typed has no value, and must not replace the one that is set.
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      {...props}
      type="datetime-local"
      max="9999-12-31T23:59"
      description={`${Intl.DateTimeFormat().resolvedOptions().timeZone} time`}
      inputWrapperOrder={['label', 'input', 'description', 'error']}
      value={typed ?? toWallClock(value)}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (Date.parse(target.value) > 0) onChange(Date.parse(target.value) / 1000);
      }}
    />
  );
}
