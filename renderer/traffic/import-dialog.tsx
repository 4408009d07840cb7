import { Checkbox, Text } from '@mantine/core';
import { useState } from 'react';
import type { PickedFile } from '../../main/api/context';
import type { IngestResult } from '../../main/traffic/files/ingest';
import { api } from '../api';
import { JobStatus, useJob } from '../ui/job';
import { notify } from '../ui/notices';
import { LogFormatField, useSiteChoice, type SiteChoice } from './fields';
import { FormDialog } from './form-dialog';

interface ImportDialogProps extends SiteChoice {
  files: PickedFile[];
  /** Without a result when the files are being followed. */
  onDone: (site: string, result?: IngestResult) => void;
  onClose: () => void;
}

export function ImportDialog({ files, onDone, onClose, ...choice }: ImportDialogProps) {
  const { site, prepare, fields } = useSiteChoice(choice);
  const [logFormat, setLogFormat] = useState('');
  const [follow, setFollow] = useState(false);
  const job = useJob(api.traffic.ingest);

  async function submit() {
    const input = { site, logFormat, files: files.map(({ token }) => token) };
    await prepare();
    if (follow) return api.traffic.follow(input).then(() => onDone(site));
    const result = await job.mutateAsync(input);
    if (result) onDone(site, result);
    else notify('Import stopped. Import the same files again to finish it: nothing is counted twice.');
  }

  return (
    <FormDialog
      title="Import access logs"
      action="Import"
      submit={submit}
      onClose={onClose}
      progress={job.progress && <JobStatus job={job} />}
    >
      <Text c="dimmed" lineClamp={3}>
        {files.map(({ name }) => name).join(', ')}
      </Text>
      {fields}
      <LogFormatField value={logFormat} onChange={setLogFormat} />
      <Checkbox
        label="Keep following"
        description="New lines are counted while Rubric is open, also after the log is rotated."
        checked={follow}
        onChange={({ currentTarget }) => setFollow(currentTarget.checked)}
      />
    </FormDialog>
  );
}
