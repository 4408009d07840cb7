import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { DEFAULT_QUERY } from '../../common/article-query';
import { byteSize } from '../../common/byte-size';
import { counted } from '../../common/counted';
import { queries } from '../api';
import { setQuery, setSearch } from '../articles/list/list-state';
import { SchedulerNotice } from '../articles/scheduler-notice';
import { WAITING_LABELS } from '../articles/status-label';
import { ServerWarnings } from '../keyspace/server-warnings';
import { navigate } from '../navigation';
import { formatDateTime } from '../ui/format';
import { Line, Quiet, Summary } from './summary';

const limit = 5;
const refetchInterval = 5000;

export function OutboxPanel() {
  const outbox = useQuery(queries.drafts.outbox.queryOptions());
  return (
    <Summary title="Not sent yet" more={['Open the outbox', () => navigate('outbox')]} query={outbox}>
      {({ pending, damaged }) => (
        <>
          {pending.length + damaged.length === 0 && <Quiet>The server has all your changes.</Quiet>}
          {pending.slice(0, limit).map(({ id, title, waiting }) => (
            <Line
              key={id}
              text={title}
              note={WAITING_LABELS[waiting]}
              onOpen={() => navigate('articles', { id })}
            />
          ))}
          {damaged.length > 0 && (
            <Text c="var(--accent)">{counted(damaged.length, 'damaged draft file')}</Text>
          )}
        </>
      )}
    </Summary>
  );
}

const SCHEDULED = { ...DEFAULT_QUERY, status: 'scheduled' } as const;

function showScheduled() {
  setQuery(SCHEDULED);
  setSearch('');
  navigate('articles');
}

export function ScheduledPanel() {
  // Lists run from the latest date down, so the next to go live are at the end.
  const input = { query: SCHEDULED, search: '' };
  const total = useQuery(queries.articles.total.queryOptions({ input })).data ?? 0;
  const next = useQuery(
    queries.articles.page.queryOptions({ input: { ...input, offset: Math.max(0, total - limit), limit } }),
  );
  return (
    <Summary title="Scheduled" more={['All scheduled posts', showScheduled]} query={next}>
      {({ items }) => (
        <>
          {items.toReversed().map(({ id, title, date }) => (
            <Line
              key={id}
              text={title}
              note={formatDateTime(date)}
              onOpen={() => navigate('articles', { id })}
            />
          ))}
          {items.length === 0 ? <Quiet>No post is waiting for its date.</Quiet> : <SchedulerNotice />}
        </>
      )}
    </Summary>
  );
}

export function HealthPanel() {
  const health = useQuery(queries.keyspace.health.queryOptions({ refetchInterval }));
  return (
    <Summary
      title="Database"
      more={['Check its integrity', () => navigate('keyspace', { view: 'integrity' })]}
      query={health}
    >
      {({ server, keys, usedBytes, limitBytes, warnings }) => (
        <Stack gap="xs">
          <Text>
            {server} holds {counted(keys, 'key')}
            {usedBytes !== null && ` in ${byteSize(usedBytes)}`}
            {limitBytes !== null && ` of ${byteSize(limitBytes)}`}.
          </Text>
          <ServerWarnings warnings={warnings} />
          {warnings.length === 0 && usedBytes !== null && (
            <Quiet>Nothing in its settings puts the data at risk.</Quiet>
          )}
        </Stack>
      )}
    </Summary>
  );
}
