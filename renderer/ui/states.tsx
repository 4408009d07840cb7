import { Button, Center, Group, Loader, Stack, Text, Title } from '@mantine/core';
import { IconAlertTriangle, IconPlugConnectedX, type Icon } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { codeOf } from '../api';
import { navigate } from '../navigation';

interface EmptyProps {
  icon: Icon;
  title: string;
  /** Why there is nothing, and what to do. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Picture, title, children, actions }: EmptyProps) {
  return (
    <Center flex={1} h="100%" p="xl">
      <Stack align="center" gap="xs" maw={520} ta="center" style={{ textWrap: 'balance' }}>
        <Picture size={32} color="var(--mantine-color-dimmed)" aria-hidden />
        <Title order={2}>{title}</Title>
        <Text c="dimmed" component="div" maw="100%">
          {children}
        </Text>
        {actions && (
          <Group gap="xs" mt="xs" justify="center">
            {actions}
          </Group>
        )}
      </Stack>
    </Center>
  );
}

export function Loading() {
  return (
    <Center flex={1} h="100%" p="xl" role="status" aria-label="Loading">
      <Loader color="gray" />
    </Center>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }) {
  const offline = codeOf(error) === 'offline';
  const action = offline ? () => navigate('connections') : retry;
  return (
    <Empty
      icon={offline ? IconPlugConnectedX : IconAlertTriangle}
      title={offline ? 'Redis is not answering' : 'That did not work'}
      actions={
        action && (
          <Button variant="default" onClick={action}>
            {offline ? 'Check the connection' : 'Try again'}
          </Button>
        )
      }
    >
      {error.message} {offline && 'This screen comes back by itself when Redis does.'}
    </Empty>
  );
}

/** Shows a query's loading, offline and error states, and hands its data on once there is some. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.isError) return <Failure error={query.error} retry={query.refetch} />;
  return query.isPending ? <Loading /> : children(query.data);
}
