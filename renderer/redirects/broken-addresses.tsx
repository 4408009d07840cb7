import { Button, Group, Text } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { counted } from '../../common/counted';
import { decodeOrKeep } from '../../common/link-address';
import type { BrokenAddress, Suggestions } from '../../main/redirects/suggest';
import { api, queries, queryClient } from '../api';
import { useWritable } from '../keyspace/use-writable';
import { formatNumber } from '../ui/format';
import { Empty } from '../ui/states';
import { VirtualTable, type Column } from '../ui/virtual-table';
import { RedirectDialog, type Addresses } from './redirect-dialog';

function describe({ visits, brokenVisits, total, items }: Suggestions, isFromLog: boolean): string {
  const what = isFromLog
    ? `${formatNumber(brokenVisits)} of the log's ${counted(visits, 'visit')} would break`
    : `${counted(brokenVisits, 'request')} in the last 30 days found nothing`;
  const shown = total > items.length ? ` These are the ${formatNumber(items.length)} most visited.` : '';
  return `${what}, at ${counted(total, 'address', 'addresses')}.${shown}`;
}

export function BrokenAddresses({ found, isFromLog }: { found: Suggestions; isFromLog: boolean }) {
  /** A mended row keeps its place, so that the next click does not land on another. */
  const [mended, setMended] = useState<ReadonlyMap<string, string>>(new Map());
  const [rows] = useState(found);
  const [opened, setOpened] = useState<BrokenAddress>();
  const isWritable = useWritable();
  const noteMended = ({ from, to }: Addresses) => setMended((known) => new Map(known).set(from, to));
  const adding = useMutation({
    mutationFn: (addresses: Addresses) => api.redirects.add(addresses),
    onSuccess(_saved, addresses) {
      noteMended(addresses);
      void queryClient.invalidateQueries({ queryKey: queries.redirects.list.key() });
    },
  });

  function actionFor(row: BrokenAddress) {
    const { from, to } = row;
    if (mended.has(from)) return <Text c="dimmed">Redirected</Text>;
    return (
      <Button
        size="compact-xs"
        variant="default"
        tabIndex={-1}
        disabled={!isWritable}
        aria-label={to ? `Redirect ${from}` : `Choose where ${from} leads`}
        onClick={() => (to ? adding.mutate({ from, to }) : setOpened(row))}
      >
        {to ? 'Redirect' : 'Choose…'}
      </Button>
    );
  }

  function destinationOf({ from, to, title }: BrokenAddress) {
    const chosen = mended.get(from) ?? to;
    if (!chosen) return <Text c="dimmed">No article is like it</Text>;
    return (
      <Text truncate>
        {chosen === to && <bdi>{title} </bdi>}
        <Text span c="dimmed">
          {decodeOrKeep(chosen)}
        </Text>
      </Text>
    );
  }

  const columns: Column<BrokenAddress>[] = [
    { title: 'Address', width: '1fr', cell: ({ from }) => decodeOrKeep(from) },
    { title: 'Visits', width: '80px', numeric: true, cell: ({ visits }) => formatNumber(visits) },
    { title: 'Probably meant', width: '1fr', cell: destinationOf },
    { title: 'Action', width: '110px', cell: actionFor },
  ];

  if (rows.total === 0)
    return (
      <Empty icon={IconCircleCheck} title={isFromLog ? 'No visit would break' : 'No broken addresses'}>
        {isFromLog
          ? `All ${counted(rows.visits, 'visit')} in the log would find their page here.`
          : "Addresses that readers asked for in the last 30 days and did not find show here. Before a move, check the old site's access log."}
      </Empty>
    );
  return (
    <>
      <Group px={20} py="xs">
        <Text role="status">{describe(rows, isFromLog)}</Text>
      </Group>
      <VirtualTable
        label="Broken addresses"
        columns={columns}
        count={rows.items.length}
        rowAt={(index) => rows.items[index]}
        onOpen={isWritable ? setOpened : undefined}
      />
      {opened && (
        <RedirectDialog
          initial={{ from: opened.from, to: mended.get(opened.from) ?? opened.to ?? '' }}
          onSaved={noteMended}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
