import { Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { IconKey, IconSearch } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { counted } from '../../../common/counted';
import { api, queries, type Inputs } from '../../api';
import { navigate, useScreenParams } from '../../navigation';
import { notify } from '../../notices';
import { confirm } from '../../ui/confirm';
import { JobStatus, useJob } from '../../ui/job';
import { Empty, Loaded } from '../../ui/states';
import classes from '../keyspace.module.css';
import { useWritable } from '../use-writable';
import { KeyList } from './key-list';
import { KeyViewer } from './key-viewer';

type Selection = Inputs['keyspace']['keys']['list'];

const TYPES = ['string', 'hash', 'list', 'set', 'zset', 'stream'];

function confirmDeletion({ count, examples }: { count: number; examples: string[] }) {
  return confirm({
    title: `Delete ${counted(count, 'key')}?`,
    action: `Delete ${counted(count, 'key')}`,
    body: (
      <>
        This cannot be undone. Among them are:
        <ul className={classes.name}>
          {examples.map((name) => (
            <li key={name}>{name}</li>
          ))}
        </ul>
      </>
    ),
  });
}

function FilterForm({ filter, type = '', exact }: Selection) {
  const params = useScreenParams();
  // What is typed counts only until another filter arrives, as one does from the schema.
  const [typed, setTyped] = useState<{ over: string; text: string }>();
  if (typed && typed.over !== filter) setTyped(undefined);
  const text = typed?.text ?? filter;
  const types = [...new Set([...TYPES, type])].filter(Boolean);
  return (
    <form
      role="search"
      style={{ display: 'contents' }}
      onSubmit={(event) => {
        event.preventDefault();
        const fields = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
        navigate('keyspace', {
          ...params,
          ...fields,
          exact: exact && fields.filter === filter ? 'yes' : undefined,
        });
      }}
    >
      <TextInput
        value={text}
        onChange={(event) => setTyped({ over: filter, text: event.currentTarget.value })}
        name="filter"
        aria-label="Filter"
        placeholder="Text, a glob like user:* or a pattern like user:<id>, then Enter"
        leftSection={<IconSearch size={14} />}
        size="xs"
        flex={1}
        spellCheck={false}
      />
      <NativeSelect
        name="type"
        aria-label="Type"
        size="xs"
        data={[{ value: '', label: 'Any type' }, ...types]}
        value={type}
        onChange={(event) => event.currentTarget.form?.requestSubmit()}
      />
    </form>
  );
}

export function KeysView() {
  const { filter = '', type, exact, key } = useScreenParams();
  const selection: Selection = { filter, type: type === '' ? undefined : type, exact: exact !== undefined };
  const list = useQuery(queries.keyspace.keys.list.queryOptions({ input: selection, gcTime: 0 }));
  const preview = useJob(api.keyspace.keys.previewDeletion);
  const deletion = useJob(api.keyspace.keys.deleteSelected);
  const writable = useWritable();

  async function deleteAll() {
    const found = await preview.mutateAsync(selection);
    if (!found || !(await confirmDeletion(found))) return;
    const result = await deletion.mutateAsync(selection);
    if (result) notify(`Deleted ${counted(result.deleted, 'key')}.`);
  }
  const count = list.data?.names.length ?? 0;

  return (
    <>
      <div className={classes.toolbar}>
        <FilterForm {...selection} />
        <Text role="status" aria-label="Matches" c={list.data?.complete ? 'dimmed' : 'var(--warning)'} px={4}>
          {list.data &&
            (list.data.complete ? counted(count, 'key') : `Partial: more than ${counted(count, 'key')}`)}
        </Text>
        <Button
          variant="default"
          disabled={!writable || count === 0 || filter === '' || deletion.isPending}
          // A job shows its own failure.
          onClick={() => void deleteAll().catch(() => undefined)}
        >
          Delete matching…
        </Button>
      </div>
      <div className={classes.status}>
        <JobStatus job={preview} />
        <JobStatus job={deletion} />
      </div>
      <div className={classes.split}>
        <div className={classes.pane}>
          <Loaded query={list}>
            {({ names }) =>
              names.length > 0 ? (
                <KeyList key={JSON.stringify(selection)} names={names} opened={key} />
              ) : (
                <Empty icon={IconKey} title={filter || type ? 'No key matches' : 'This database is empty'} />
              )
            }
          </Loaded>
        </div>
        {key !== undefined && <KeyViewer key={key} name={key} />}
      </div>
    </>
  );
}
