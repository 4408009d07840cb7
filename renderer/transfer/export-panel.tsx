import { Button, Group, Stack, Text } from '@mantine/core';
import { describeContents } from '../../common/remarks';
import { api } from '../api';
import { JobStatus, useJob } from '../ui/job';
import { Panel } from '../ui/screen';
import { Remarks } from './remarks';

export function ExportPanel() {
  const job = useJob(api.transfer.export);
  async function choose() {
    const [folder] = await api.shell.pickFiles({ mode: 'folder', title: 'Export the blog' });
    if (folder) job.mutate(folder.token);
  }

  return (
    <Panel title="Export the blog">
      <Stack>
        <Text c="dimmed">
          Writes each article on the server as a readable file, with comments and images. Importing the folder
          brings them back unchanged. It includes drafts, the trash and commenters’ e-mail addresses.
        </Text>
        <Group>
          <Button variant="default" disabled={job.isPending} onClick={() => void choose()}>
            Export to a folder…
          </Button>
        </Group>
        <JobStatus job={job} />
        {job.data && (
          <Stack gap="xs">
            <Text role="status" style={{ overflowWrap: 'anywhere' }}>
              <b>Exported {describeContents(job.data)}</b> to {job.data.folder}
            </Text>
            <Remarks heading="Note" remarks={job.data.notices} />
          </Stack>
        )}
        {job.data === null && <Text role="status">The export was stopped, and leaves no files behind.</Text>}
      </Stack>
    </Panel>
  );
}
