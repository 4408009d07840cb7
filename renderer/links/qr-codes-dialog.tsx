import { NativeSelect, Text } from '@mantine/core';
import { useState } from 'react';
import { counted } from '../../common/counted';
import { api } from '../api';
import { notify, notifyFailure } from '../notices';
import { FormDialog } from '../ui/form-dialog';
import { JobStatus, useJob } from '../ui/job';
import { useListView } from './list-view';
import { LocalAddressWarning } from './local-address';

const FORMATS = [
  { value: 'png', label: 'PNG, for documents and slides' },
  { value: 'svg', label: 'SVG, for print at any size' },
] as const;

/** Saves the QR codes of the links that the list shows. */
export function QrCodesDialog({ onClose }: { onClose: () => void }) {
  const view = useListView();
  const [format, setFormat] = useState<(typeof FORMATS)[number]['value']>('png');
  const job = useJob(api.links.exportQrCodes);

  async function save() {
    const [folder] = await api.shell.pickFiles({ mode: 'folder', title: 'Save the QR codes in' });
    if (!folder) return;
    job.mutate(
      { ...view, format, folder: folder.token },
      {
        onSuccess(result) {
          if (result) notify(`Saved ${counted(result.exported, 'QR code')} in ${folder.name}.`);
          onClose();
        },
      },
    );
  }

  return (
    <FormDialog
      title={view.campaign ? `QR codes of ${view.campaign}` : 'QR codes'}
      action="Choose a folder"
      saving={job}
      onSubmit={() => void save().catch(notifyFailure)}
      onClose={() => {
        job.cancel();
        onClose();
      }}
    >
      <Text c="dimmed">Each link in the list gets a picture, named after its code.</Text>
      <LocalAddressWarning />
      <NativeSelect
        label="Format"
        data-autofocus
        data={FORMATS}
        value={format}
        onChange={({ currentTarget }) => setFormat(currentTarget.value as typeof format)}
      />
      {job.progress && <JobStatus job={job} />}
    </FormDialog>
  );
}
