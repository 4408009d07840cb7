import { Button, Group, Stack, Text } from '@mantine/core';
import { counted } from '../../common/counted';
import { groupByReason } from '../../common/remarks';
import type { ImportReport } from '../../main/articles/import/import-articles';
import { api } from '../api';
import { useWindowEvent } from '../events';
import { navigate } from '../navigation';
import { formatNumber } from '../ui/format';
import { JobStatus, useJob } from '../ui/job';
import { Panel } from '../ui/screen';

function Remarks({ heading, remarks }: { heading: string; remarks: ImportReport['skipped'] }) {
  return groupByReason(remarks).map(([reason, items]) => (
    <details key={reason}>
      <summary>
        {heading} ({formatNumber(items.length)}): {reason}
      </summary>
      <Text
        c="dimmed"
        pl="md"
        py={4}
        mah={200}
        tabIndex={0}
        style={{ overflow: 'auto', whiteSpace: 'pre-line' }}
      >
        {items.join('\n')}
      </Text>
    </details>
  ));
}

function Report({ report }: { report: ImportReport }) {
  const { posts, pages, comments, created, updated, unchanged, notices, skipped } = report;
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text role="status">
          <b>
            Imported {counted(posts, 'post')}, {counted(pages, 'page')} and {counted(comments, 'comment')}.
          </b>{' '}
          {formatNumber(created)} new, {formatNumber(updated)} updated, {formatNumber(unchanged)} unchanged.
        </Text>
        <Button variant="default" onClick={() => navigate('articles')}>
          Show the articles
        </Button>
      </Group>
      <Remarks heading="Note" remarks={notices} />
      <Remarks heading="Skipped" remarks={skipped} />
    </Stack>
  );
}

export function ImportPanel() {
  const job = useJob(api.transfer.import);
  function start(files: { token: string }[]) {
    if (files.length > 0 && !job.isPending) job.mutate(files.map(({ token }) => token));
  }
  useWindowEvent('dropped', ({ files }) => start(files));
  const choose = () =>
    api.shell.pickFiles({ mode: 'open-many', title: 'Import a blog', extensions: ['xml'] }).then(start);

  return (
    <Panel title="Import a blog">
      <Stack>
        <Text c="dimmed">
          Choose a WordPress export, or drop it here. Importing again duplicates nothing and overwrites no
          edit that you have made since. Nothing is fetched from the network.
        </Text>
        <Group gap="xs">
          <Button disabled={job.isPending} onClick={() => void choose()}>
            Choose files…
          </Button>
        </Group>
        <JobStatus job={job} />
        {job.data && <Report report={job.data} />}
      </Stack>
    </Panel>
  );
}
