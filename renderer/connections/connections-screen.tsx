import { Alert, Badge, Button, Group, Modal, Paper, Stack, Text } from '@mantine/core';
import { IconDeviceDesktop, IconPlus, IconServer } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ConnectionSummary } from '../../main/api/context';
import { api, queries } from '../api';
import { useScreenParams } from '../navigation';
import { confirm } from '../ui/confirm';
import { Screen } from '../ui/screen';
import { Loaded } from '../ui/states';
import { ConnectionForm } from './connection-form';
import { askingAboutServices } from './leave-connection';
import { useConnection } from './use-connection';

export function ConnectionsScreen() {
  const { create } = useScreenParams();
  const active = useConnection();
  const list = useQuery(queries.connections.list.queryOptions());
  const [editing, setEditing] = useState<ConnectionSummary | 'new' | undefined>(
    create === undefined ? undefined : 'new',
  );
  const choose = useMutation({
    mutationFn: ({ id }: { id: string }) =>
      askingAboutServices((stopServices) => api.connections.choose({ id, stopServices })),
  });
  const remove = useMutation(queries.connections.remove.mutationOptions({ onSuccess: () => list.refetch() }));

  async function forget({ id, name }: ConnectionSummary) {
    const body =
      'Nothing on the server is touched. Unsent drafts stay on this computer, and come back if you add the same address again.';
    if (await confirm({ title: `Remove “${name}”?`, body, action: 'Remove' })) remove.mutate({ id });
  }

  function row(connection: ConnectionSummary) {
    const { id, name, url, ssh, readOnly, saved } = connection;
    const state = active?.connection.id === id ? active : undefined;
    const Picture = url === undefined ? IconDeviceDesktop : IconServer;
    return (
      <Paper
        key={id}
        withBorder
        p="md"
        role="group"
        aria-label={name}
        style={{ borderColor: state ? 'var(--accent)' : 'var(--line)' }}
      >
        <Group wrap="nowrap" gap="xs">
          <Picture size={20} color="var(--mantine-color-dimmed)" aria-hidden />
          <Stack gap={0} flex={1} miw={0} ml={6} style={{ overflowWrap: 'anywhere' }}>
            <Group gap="xs">
              <Text fw={600}>{name}</Text>
              {state && <Badge>In use</Badge>}
              {readOnly && <Badge>Read-only</Badge>}
            </Group>
            <Text c="dimmed" truncate>
              {url ?? 'A private Redis that Rubric starts and stops by itself.'}
              {ssh && ` through ${ssh}`}
            </Text>
            {state?.status === 'offline' && <Text c="var(--accent)">{state.reason}</Text>}
          </Stack>
          {saved && (
            <Button variant="subtle" color="gray" onClick={() => setEditing(connection)}>
              Edit
            </Button>
          )}
          {saved && !state && (
            <Button variant="subtle" color="gray" onClick={() => void forget(connection)}>
              Remove
            </Button>
          )}
          {(!state || state.status === 'offline') && (
            <Button variant="default" disabled={choose.isPending} onClick={() => choose.mutate({ id })}>
              {state ? 'Try again' : 'Use'}
            </Button>
          )}
        </Group>
      </Paper>
    );
  }

  return (
    <Screen
      title="Connections"
      actions={
        <Button leftSection={<IconPlus size={14} />} onClick={() => setEditing('new')}>
          Add a connection
        </Button>
      }
    >
      <Loaded query={list}>
        {({ items, hasKeyring }) => (
          <Stack maw={760} gap="xs">
            {active?.problem && <Alert>{active.problem}</Alert>}
            {items.map(row)}
            <Modal
              opened={editing !== undefined}
              onClose={() => setEditing(undefined)}
              title={editing === 'new' ? 'Add a connection' : 'Edit the connection'}
              size="lg"
              closeOnClickOutside={false}
              // Below the questions that it asks.
              zIndex={190}
            >
              <ConnectionForm
                saved={editing === 'new' ? undefined : editing}
                hasKeyring={hasKeyring}
                onSaved={({ id }) => {
                  if (editing === 'new') choose.mutate({ id });
                  setEditing(undefined);
                  void list.refetch();
                }}
              />
            </Modal>
          </Stack>
        )}
      </Loaded>
    </Screen>
  );
}
