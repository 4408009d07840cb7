import { Button, Group, List, NativeSelect, ScrollArea, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { counted } from '../../common/counted';
import type { PickedFile } from '../../main/api/context';
import type { importLinks } from '../../main/links/csv-import';
import { api } from '../api';
import { Dialog } from '../ui/dialog';
import { FormDialog } from '../ui/form-dialog';
import { JobStatus, useJob } from '../ui/job';
import { OwnerChoice } from './choices';
import { NO_FILTER, useListView } from './list-view';
import { LocalAddressWarning } from './local-address';

const MOST_SHOWN = 1000;

const DATE_ORDERS = [
  { value: '', label: 'As the file shows' },
  { value: 'day-first', label: '1 February' },
  { value: 'month-first', label: 'January 2' },
] as const;

type Outcome = Awaited<ReturnType<typeof importLinks>>;

function Summary({ created, unchanged, skipped, unread }: Outcome) {
  return (
    <>
      <Text role="status">
        {counted(created, 'link')} created
        {unchanged > 0 && `, ${unchanged.toLocaleString()} already there`}
        {skipped.length > 0 && `, ${counted(skipped.length, 'row')} skipped`}.
      </Text>
      {unread.length > 0 && <Text c="dimmed">Columns that were not read: {unread.join(', ')}.</Text>}
      {skipped.length > 0 && (
        <>
          <ScrollArea.Autosize
            mah={240}
            viewportProps={{ tabIndex: 0, role: 'group', 'aria-label': 'Skipped rows' }}
          >
            <List size="sm" listStyleType="none" spacing={4} p={0}>
              {skipped.slice(0, MOST_SHOWN).map(({ row, reason }) => (
                <List.Item key={row}>
                  <b>Row {row}:</b> {reason}
                </List.Item>
              ))}
            </List>
          </ScrollArea.Autosize>
          <Text c="dimmed">
            {skipped.length > MOST_SHOWN && `These are the first ${MOST_SHOWN.toLocaleString()}. `}
            Mend the rows and import the file again. No link is made twice.
          </Text>
        </>
      )}
    </>
  );
}

interface ImportDialogProps {
  file: PickedFile;
  /** These two save the list, which by then shows what was imported. */
  onExport: () => void;
  onQrCodes: () => void;
  onClose: () => void;
}

export function ImportDialog({ file, onExport, onQrCodes, onClose }: ImportDialogProps) {
  const [campaign, setCampaign] = useState(file.name.replace(/\.\w+$/, '').slice(0, 100));
  const [owner, setOwner] = useState('');
  const [dates, setDates] = useState<(typeof DATE_ORDERS)[number]['value']>('');
  const job = useJob(api.links.importCsv);

  async function showImported() {
    // Rows that name a campaign of their own are in that one.
    const { total } = await api.links.list({ campaign, offset: 0, limit: 0 });
    useListView.setState({ ...NO_FILTER, campaign: total > 0 ? campaign.trim() : '', sort: 'newest' });
  }
  const start = () =>
    job.mutate(
      { file: file.token, campaign: campaign.trim() || undefined, owner, dates: dates || undefined },
      { onSuccess: () => void showImported() },
    );

  const title = `Import ${file.name}`;
  if (job.data) {
    return (
      <Dialog title={title} size="lg" onClose={onClose}>
        <Stack gap="sm">
          <Summary {...job.data} />
          <LocalAddressWarning />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Done
            </Button>
            <Button variant="default" onClick={onQrCodes}>
              Save QR codes…
            </Button>
            <Button data-autofocus onClick={onExport}>
              Save the short links as CSV
            </Button>
          </Group>
        </Stack>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={title}
      action="Import"
      size="lg"
      saving={job}
      onSubmit={start}
      onClose={() => {
        job.cancel();
        onClose();
      }}
    >
      <Text c="dimmed">
        A column of destinations is enough. Titles, codes, UTM fields and click totals are read too, also as
        Bitly, Shlink, YOURLS and Dub export them.
      </Text>
      <TextInput
        label="Campaign"
        description="The links are listed and reported on together under this name, unless their row has its own."
        data-autofocus
        value={campaign}
        onChange={({ currentTarget }) => setCampaign(currentTarget.value)}
      />
      <Group grow>
        <OwnerChoice label="Owner" none="Nobody" value={owner} onChange={setOwner} />
        <NativeSelect
          label="Read a date such as 01/02/2025 as"
          data={DATE_ORDERS}
          value={dates}
          onChange={({ currentTarget }) => setDates(currentTarget.value as typeof dates)}
        />
      </Group>
      {job.progress && <JobStatus job={job} />}
    </FormDialog>
  );
}
