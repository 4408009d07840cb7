import { Button, Group, Stack, Text } from '@mantine/core';
import { create } from 'zustand';
import { counted } from '../../common/counted';
import { describeContents } from '../../common/remarks';
import type { ImportOptions, ImportReport } from '../../main/articles/import/source';
import { api } from '../api';
import { useWindowEvent } from '../events';
import { navigate } from '../navigation';
import { formatNumber } from '../ui/format';
import { JobStatus, useJob } from '../ui/job';
import { Panel } from '../ui/screen';
import { MissingFiles } from './missing-files';
import { Remarks } from './remarks';

/** Outlives the screen, since the report is still wanted after a look at the articles. `null` after a cancel. */
const useLastImport = create<{ report?: ImportReport | null; files: { token: string }[] }>(() => ({
  files: [],
}));

function Report({ report, onAgain }: { report: ImportReport; onAgain: (options: ImportOptions) => void }) {
  const { created, updated, unchanged, notices, skipped } = report;
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text role="status">
          <b>Imported {describeContents(report)}.</b> {formatNumber(created)} new, {formatNumber(updated)}{' '}
          updated, {formatNumber(unchanged)} unchanged.
        </Text>
        <Button variant="default" onClick={() => navigate('articles')}>
          Show the articles
        </Button>
      </Group>
      {report.settings.length > 0 && (
        <Text>
          It also brought {counted(report.settings.length, 'setting')}, which you can change under Site.
        </Text>
      )}
      {report.missingFiles.length > 0 && (
        <MissingFiles missing={report.missingFiles} onFetch={(fetchFrom) => onAgain({ fetchFrom })} />
      )}
      <Remarks heading="Note" remarks={notices} />
      <Remarks heading="Skipped" remarks={skipped} />
      {report.deleted > 0 && (
        <Group>
          <Button variant="default" onClick={() => onAgain({ restoreDeleted: true })}>
            Bring back {counted(report.deleted, 'deleted article')}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

export function ImportPanel() {
  const job = useJob(api.transfer.import);
  const { report } = useLastImport();
  function start(files: { token: string }[], { restoreDeleted = false, fetchFrom = [] }: ImportOptions = {}) {
    if (files.length === 0 || job.isPending) return;
    useLastImport.setState({ report: undefined, files });
    // JobStatus shows a failure.
    job.mutateAsync({ files: files.map(({ token }) => token), restoreDeleted, fetchFrom }).then(
      (outcome) => useLastImport.setState({ report: outcome }),
      () => undefined,
    );
  }
  useWindowEvent('dropped', ({ files }) => start(files));
  const choose = (mode: 'open-many' | 'folder', extensions?: string[]) =>
    void api.shell.pickFiles({ mode, title: 'Import a blog', extensions }).then(start);

  return (
    <Panel title="Import a blog">
      <Stack>
        <Text c="dimmed">
          Choose or drop a WordPress or Ghost export, or a folder: a Hugo or Jekyll site, plain Markdown, or a
          Rubric export. Importing again duplicates nothing and overwrites no edit that you have made since.
          Nothing is downloaded unless you ask for it.
        </Text>
        <Group gap="xs">
          <Button
            disabled={job.isPending}
            onClick={() => choose('open-many', ['xml', 'json', 'md', 'markdown'])}
          >
            Choose files…
          </Button>
          <Button variant="default" disabled={job.isPending} onClick={() => choose('folder')}>
            Choose a folder…
          </Button>
        </Group>
        <JobStatus job={job} />
        {report && (
          <Report report={report} onAgain={(options) => start(useLastImport.getState().files, options)} />
        )}
        {report === null && (
          <Text role="status">
            The import was stopped. What came in is whole, and importing again adds the rest.
          </Text>
        )}
      </Stack>
    </Panel>
  );
}
