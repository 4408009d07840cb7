import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ChangeEvent } from 'react';
import { withScheme } from '../../common/link-address';
import { api, queries, queryClient, type Outputs } from '../api';
import { notify } from '../notices';
import { Problem } from '../ui/problem';
import { Panel } from '../ui/screen';
import { useUnsavedEdit } from '../unsaved-edits';

type Settings = Outputs['site']['settings'];

export function SettingsPanel({ settings }: { settings: Settings }) {
  const [changes, setChanges] = useState<Partial<Settings>>({});
  useUnsavedEdit(Object.keys(changes).length > 0, "the site's settings");
  const saving = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      api.site.saveSettings({ ...changes, baseUrl: changes.baseUrl && withScheme(changes.baseUrl) }),
    async onSuccess() {
      await queryClient.invalidateQueries({ queryKey: queries.site.key() });
      setChanges({});
      notify('Saved the settings.');
    },
  });
  const field = (name: keyof Settings) => ({
    value: changes[name] ?? settings[name],
    onChange: ({ currentTarget }: ChangeEvent<HTMLInputElement>) =>
      setChanges({ ...changes, [name]: currentTarget.value }),
  });

  return (
    <Panel title="Settings">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          saving.mutate();
        }}
      >
        <Stack gap="sm">
          <TextInput label="Title" placeholder="Blog" {...field('title')} />
          <TextInput label="Description" {...field('description')} />
          <TextInput
            label="Base URL"
            description="Where the public reaches the site. Feeds, short links and QR codes start with it."
            placeholder="https://example.com"
            spellCheck={false}
            {...field('baseUrl')}
          />
          <Group grow align="flex-start">
            <TextInput
              label="Language"
              description="Of the articles, such as en, ja or pt-BR."
              spellCheck={false}
              {...field('language')}
            />
            <TextInput
              label="Traffic site"
              description="Its visits are counted under this."
              spellCheck={false}
              {...field('trafficSite')}
            />
          </Group>
          <Problem error={saving.error} />
          <Group justify="flex-end">
            <Button type="submit" variant="default" disabled={Object.keys(changes).length === 0}>
              Save
            </Button>
          </Group>
        </Stack>
      </form>
    </Panel>
  );
}
