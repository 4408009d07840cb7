import { Group, NumberInput, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { api } from '../api';
import { FormDialog } from '../ui/form-dialog';
import { useSiteChoice, type SiteChoice } from './fields';
import { NginxLine, USUAL_LISTENER } from './nginx-line';
import { useSaving } from './use-saving';

interface ListenDialogProps extends SiteChoice {
  onDone: (site: string) => void;
  onClose: () => void;
}

export function ListenDialog({ onDone, onClose, ...choice }: ListenDialogProps) {
  const { site, timeZone, fields } = useSiteChoice(choice);
  const [{ host, port }, setPlace] = useState(USUAL_LISTENER);
  const isLoopback = /^(127\.[\d.]*|::1|localhost)$/.test(host);

  const saving = useSaving(() => api.traffic.listen({ site, timeZone, host, port }).then(() => onDone(site)));

  return (
    <FormDialog
      title="Listen for syslog"
      action="Listen"
      saving={saving}
      onSubmit={saving.mutate}
      onClose={onClose}
    >
      {fields}
      <Group grow>
        <TextInput
          label="Address"
          required
          withAsterisk={false}
          value={host}
          onChange={({ currentTarget }) => setPlace({ host: currentTarget.value.trim(), port })}
        />
        <NumberInput
          label="Port, UDP and TCP"
          min={1}
          max={65_535}
          allowDecimal={false}
          hideControls
          value={port || ''}
          onChange={(value) => setPlace({ host, port: Number(value) })}
        />
      </Group>
      {!isLoopback && (
        <Text c="var(--warning)">
          Syslog has no passwords. Whoever can reach this address can add requests.
        </Text>
      )}
      <Text c="dimmed">Rubric listens for as long as it is open. Add this line to nginx and reload it:</Text>
      <NginxLine host={host} port={port} />
    </FormDialog>
  );
}
