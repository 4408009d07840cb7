import { Button, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { byteSize } from '../../common/byte-size';
import { counted } from '../../common/counted';
import { describeOtherDatabases, type OtherDatabases } from '../../common/other-databases';
import type { BackupSummary } from '../../main/keyspace/backup/restore';
import { api, codeOf, queries } from '../api';
import { useWindowEvent } from '../events';
import { useScreenParams } from '../navigation';
import { confirm } from '../ui/confirm';
import { pickSaveFile } from '../ui/files';
import { formatDateTime } from '../ui/format';
import { JobStatus, useJob } from '../ui/job';
import { Panel } from '../ui/screen';
import { Loaded } from '../ui/states';
import classes from './keyspace.module.css';
import { useWritable } from './use-writable';

function BackUpPanel({ keys, others }: { keys: number; others: OtherDatabases }) {
  const job = useJob(api.keyspace.backup.create);
  async function backUp() {
    const file = await pickSaveFile('Back up', `rubric-${new Date().toISOString().slice(0, 10)}.jsonl.gz`);
    if (file)
      job.mutate({ file, overwrite: false }, { onError: (error) => void offerToReplace(file, error) });
  }
  async function offerToReplace(file: string, error: Error) {
    if (codeOf(error) !== 'conflict') return;
    if (await confirm({ title: 'Replace this backup?', action: 'Replace it', body: error.message }))
      job.mutate({ file, overwrite: true });
  }
  return (
    <Panel
      title="Back up"
      actions={
        <Button disabled={job.isPending} onClick={() => void backUp()}>
          Back up…
        </Button>
      }
    >
      <Stack gap="xs">
        <Text c="dimmed">
          Writes this database’s {counted(keys, 'key')}, with their expiries, to one file that any supported
          Redis can take back. The site can stay live, but changes made meanwhile may be caught only in part.
          The file is not encrypted, and holds password hashes. {describeOtherDatabases(others)}
        </Text>
        <JobStatus job={job} />
        {job.data && (
          <Text role="status">
            Saved {counted(job.data.keys, 'key')} in {byteSize(job.data.bytes)}.
          </Text>
        )}
      </Stack>
    </Panel>
  );
}

function confirmRestore({ createdAt, keys, expired, existing, examples }: BackupSummary) {
  return confirm({
    title: 'Restore this backup?',
    action: existing > 0 ? `Restore and overwrite ${counted(existing, 'key')}` : 'Restore',
    body: (
      <Stack gap="xs">
        <span>
          It is sound. It was made on {formatDateTime(createdAt)} and has {counted(keys, 'key')}
          {expired > 0 && `, of which ${counted(expired, 'has', 'have')} expired since`}.
        </span>
        {existing > 0 && (
          <span>
            The database has {counted(existing, 'key')} of the same names, such as{' '}
            <span className={classes.name}>{examples.join(', ')}</span>. What they hold now will be lost.
          </span>
        )}
      </Stack>
    ),
  });
}

function RestorePanel() {
  const inspection = useJob(api.keyspace.backup.inspect);
  const job = useJob(api.keyspace.backup.restore);
  const ready = useWritable() && !inspection.isPending && !job.isPending;
  const isOnShow = useScreenParams().view === 'backup';

  async function restore([file]: { token: string }[]) {
    if (!file) return;
    job.reset();
    const summary = await inspection.mutateAsync(file.token).catch(() => null);
    if (summary && (await confirmRestore(summary)))
      job.mutate({ file: file.token, overwrite: summary.existing > 0 });
  }
  useWindowEvent('dropped', ({ files }) => isOnShow && ready && restore(files));
  const pick = () => void api.shell.pickFiles({ mode: 'open', title: 'Restore a backup' }).then(restore);

  return (
    <Panel
      title="Restore"
      actions={
        <Button variant="default" disabled={!ready} onClick={pick}>
          Restore…
        </Button>
      }
    >
      <Stack gap="xs">
        <Text c="dimmed">
          Choose a backup, or drop one here. Rubric verifies all of it and asks before it writes. Keys that
          are not in the backup stay as they are.
        </Text>
        <JobStatus job={inspection} />
        <JobStatus job={job} />
        {job.data && <Text role="status">Restored {counted(job.data.keys, 'key')}.</Text>}
        {job.data === null && (
          <Text role="status">The restore was stopped and may be incomplete. Run it again.</Text>
        )}
      </Stack>
    </Panel>
  );
}

export function BackupView() {
  const health = useQuery(queries.keyspace.health.queryOptions());
  return (
    <Loaded query={health}>
      {({ keys, otherDatabases }) => (
        <Stack className={classes.padded} maw={760}>
          <BackUpPanel keys={keys} others={otherDatabases} />
          <RestorePanel />
        </Stack>
      )}
    </Loaded>
  );
}
