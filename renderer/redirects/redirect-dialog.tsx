import { TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api, queryClient } from '../api';
import { FormDialog } from '../ui/form-dialog';

export interface Addresses {
  from: string;
  to: string;
}

interface RedirectDialogProps {
  /** An address that is given cannot be changed. */
  initial: Addresses;
  onSaved: (saved: Addresses) => void;
  onClose: () => void;
}

export function RedirectDialog({ initial, onSaved, onClose }: RedirectDialogProps) {
  const [from, setFrom] = useState(initial.from);
  const [to, setTo] = useState(initial.to);
  const saving = useMutation({
    meta: { inline: true },
    mutationFn: () => api.redirects.add({ from, to }),
    onSuccess(saved) {
      void queryClient.invalidateQueries();
      onSaved({ from, to: saved.to });
      onClose();
    },
  });
  return (
    <FormDialog
      title="Redirect an address"
      action="Save"
      saving={saving}
      onSubmit={saving.mutate}
      onClose={onClose}
    >
      <TextInput
        required
        label="From"
        description="An address that has no page."
        placeholder="/old-address"
        readOnly={initial.from !== ''}
        data-autofocus={initial.from === '' || undefined}
        value={from}
        onChange={({ target }) => setFrom(target.value)}
      />
      <TextInput
        required
        label="To"
        description="A path on this site, or a whole address on another."
        placeholder="/posts/new-address"
        data-autofocus={initial.from !== '' || undefined}
        value={to}
        onChange={({ target }) => setTo(target.value)}
      />
    </FormDialog>
  );
}
