import { Group, Stack, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { ServerWarning } from '../../main/keyspace/server';

/** The ways in which the server is set up to lose data. */
export function ServerWarnings({ warnings }: { warnings: ServerWarning[] }) {
  if (warnings.length === 0) return null;
  return (
    <Stack gap={6} role="list" aria-label="Server warnings">
      {warnings.map(({ message }) => (
        <Group key={message} role="listitem" gap="xs" wrap="nowrap">
          <IconAlertTriangle size={16} color="var(--warning)" aria-hidden />
          <Text>{message}</Text>
        </Group>
      ))}
    </Stack>
  );
}
