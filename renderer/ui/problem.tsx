import { Text } from '@mantine/core';

/** Why something was refused, beside where it was asked for. */
export const Problem = ({ error }: { error: Error | null | undefined }) =>
  error && (
    <Text c="var(--accent)" role="alert">
      {error.message}
    </Text>
  );
