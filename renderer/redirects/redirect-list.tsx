import { Button } from '@mantine/core';
import { IconRoute } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { decodeOrKeep } from '../../common/link-address';
import type { Redirect } from '../../main/redirects/store';
import { api, queries, queryClient } from '../api';
import { useWritable } from '../keyspace/use-writable';
import { confirm } from '../ui/confirm';
import { Empty, Loaded } from '../ui/states';
import { VirtualTable, type Column } from '../ui/virtual-table';

const ORIGINS = { added: 'By hand', import: 'By an import', tag: 'By renaming a tag' };

export function RedirectList({ filter, onOpen }: { filter: string; onOpen: (redirect: Redirect) => void }) {
  const list = useQuery(queries.redirects.list.queryOptions());
  const isWritable = useWritable();
  const deleting = useMutation({
    mutationFn: (from: string) => api.redirects.delete({ from }),
    onSettled: () => queryClient.invalidateQueries(),
  });

  async function remove({ from }: Redirect) {
    const body = `Readers who ask for ${from} will find nothing.`;
    if (await confirm({ title: 'Delete this redirect?', body, action: 'Delete redirect' }))
      deleting.mutate(from);
  }

  const columns: Column<Redirect>[] = [
    { title: 'From', width: '1fr', cell: ({ from }) => from },
    { title: 'To', width: '1fr', cell: ({ to }) => decodeOrKeep(to) },
    { title: 'Made', width: '150px', cell: ({ origin }) => ORIGINS[origin] },
    {
      title: 'Action',
      width: '110px',
      cell: (redirect) => (
        <Button
          size="compact-xs"
          variant="default"
          disabled={!isWritable}
          aria-label={`Delete the redirect from ${redirect.from}`}
          onClick={() => void remove(redirect)}
        >
          Delete…
        </Button>
      ),
    },
  ];

  const wanted = filter.trim().toLowerCase();
  return (
    <Loaded query={list}>
      {({ items }) => {
        const shown = items.filter(({ from, to }) =>
          `${from} ${decodeOrKeep(to)}`.toLowerCase().includes(wanted),
        );
        return shown.length === 0 ? (
          <Empty icon={IconRoute} title={items.length > 0 ? 'No redirect matches' : 'No redirects yet'}>
            An article's earlier addresses lead to it by themselves, and are not listed here.
          </Empty>
        ) : (
          <VirtualTable
            label="Redirects"
            columns={columns}
            count={shown.length}
            rowAt={(index) => shown[index]}
            onOpen={isWritable ? onOpen : undefined}
          />
        );
      }}
    </Loaded>
  );
}
