import {
  Button,
  Checkbox,
  Group,
  PasswordInput,
  SegmentedControl,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { counted } from '../../common/counted';
import type { ConnectionSummary } from '../../main/api/context';
import { queries } from '../api';

interface ConnectionFormProps {
  saved?: ConnectionSummary;
  hasKeyring: boolean;
  onSaved: (connection: ConnectionSummary) => void;
}

const MODES = [
  { value: 'url', label: 'By URL' },
  { value: 'parts', label: 'By host and port' },
];

export function ConnectionForm({ saved, hasKeyring, onSaved }: ConnectionFormProps) {
  const [form, setForm] = useSetState({
    ...{
      mode: 'url',
      name: saved?.name ?? '',
      url: saved?.url ?? '',
      password: '',
      readOnly: saved?.readOnly ?? false,
    },
    ...{ host: '', port: '6379', user: '', database: '0', tls: false },
  });
  const test = useMutation(queries.connections.test.mutationOptions({ meta: { inline: true } }));
  const save = useMutation(
    queries.connections.save.mutationOptions({ meta: { inline: true }, onSuccess: onSaved }),
  );

  const host = form.host.includes(':') ? `[${form.host}]` : form.host;
  const built = `redis${form.tls ? 's' : ''}://${form.user && `${encodeURIComponent(form.user)}@`}${host}:${form.port}/${form.database}`;
  const input = {
    id: saved?.id,
    name: form.name,
    url: form.mode === 'url' ? form.url : built,
    password: form.password || undefined,
    readOnly: form.readOnly,
  };
  const text = (field: 'name' | 'url' | 'password' | 'host' | 'port' | 'user' | 'database') => ({
    value: form[field],
    onChange({ target }: { target: HTMLInputElement }) {
      setForm({ [field]: target.value });
      test.reset();
    },
  });
  const error = save.error ?? test.error;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(input);
      }}
    >
      <Stack gap="sm">
        <TextInput data-autofocus label="Name" placeholder="Production" {...text('name')} />
        <SegmentedControl
          aria-label="How to give the address"
          data={MODES}
          value={form.mode}
          onChange={(mode) => setForm({ mode })}
        />
        {form.mode === 'url' ? (
          <TextInput label="URL" placeholder="redis://user@host:6379/0" spellCheck={false} {...text('url')} />
        ) : (
          <>
            <Group gap="xs" wrap="nowrap">
              <TextInput flex={3} label="Host" {...text('host')} />
              <TextInput flex={1} label="Port" {...text('port')} />
              <TextInput flex={1} label="Database" {...text('database')} />
              <TextInput flex={2} label="User" {...text('user')} />
            </Group>
            <Checkbox
              label="Use TLS"
              checked={form.tls}
              onChange={({ target }) => setForm({ tls: target.checked })}
            />
          </>
        )}
        <PasswordInput
          label="Password"
          placeholder={saved && 'Unchanged'}
          description={
            hasKeyring
              ? "It is kept under the system's keyring."
              : 'This system has no keyring, so the password is kept only until you quit.'
          }
          {...text('password')}
        />
        <Checkbox
          label="Read-only: Rubric changes nothing on this server"
          checked={form.readOnly}
          onChange={({ target }) => setForm({ readOnly: target.checked })}
        />
        <Text role="status" c={error ? 'var(--accent)' : 'var(--good)'}>
          {error?.message ??
            (test.data &&
              `It works. The database has ${counted(test.data.keys, 'key')}${test.data.shards > 1 ? ` on ${test.data.shards} shards` : ''}.`)}
        </Text>
        <Group justify="end" gap="xs">
          <Button
            variant="default"
            loading={test.isPending}
            onClick={() => {
              save.reset();
              test.mutate(input);
            }}
          >
            Test
          </Button>
          <Button type="submit" loading={save.isPending}>
            {saved ? 'Save' : 'Save and use'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
