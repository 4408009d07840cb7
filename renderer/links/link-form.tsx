import { Autocomplete, Button, SimpleGrid, TextInput } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ChangeEvent } from 'react';
import { readUtm, UTM_FIELDS, withScheme, withUtm, type Utm } from '../../common/link-address';
import { api, queries, queryClient, type Outputs } from '../api';
import { FormDialog } from '../ui/form-dialog';
import { OwnerChoice, useCampaigns } from './choices';
import { useBaseUrl } from './short-url';

type Link = Outputs['links']['read'];

/** Epoch seconds as a `datetime-local` field holds them. */
function toLocalTime(seconds: number): string {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

function UtmFields({ url, onChange }: { url: string; onChange: (url: string) => void }) {
  const utm = readUtm(url);
  const [open, setOpen] = useState(Object.keys(utm).length > 0);
  const set = (change: Utm) => onChange(withUtm(url, change));
  return (
    <div>
      <Button
        variant="subtle"
        color="gray"
        size="compact-sm"
        aria-expanded={open}
        leftSection={open ? <IconChevronDown size={14} /> : <IconChevronRight size={14} />}
        onClick={() => setOpen(!open)}
      >
        UTM fields
      </Button>
      {open && (
        <SimpleGrid cols={3} spacing="xs" mt={4}>
          {UTM_FIELDS.map((field) => (
            <TextInput
              key={field}
              size="xs"
              label={`utm_${field}`}
              disabled={url === ''}
              value={utm[field] ?? ''}
              onChange={({ currentTarget }) => set({ [field]: currentTarget.value })}
            />
          ))}
        </SimpleGrid>
      )}
    </div>
  );
}

interface LinkFormProps {
  /** The link to change, or with no code what a new one starts from. */
  link: Partial<Link>;
  onSaved: (code: string) => void;
  onClose: () => void;
}

export function LinkForm({ link, onSaved, onClose }: LinkFormProps) {
  const baseUrl = useBaseUrl();
  const campaigns = useCampaigns();
  const [before] = useState({
    url: link.url ?? '',
    code: link.code ?? '',
    title: link.title ?? '',
    campaign: link.campaign ?? '',
    owner: link.owner ?? '',
    expires: link.expires == null ? '' : toLocalTime(link.expires),
  });
  const [values, setValues] = useState(before);
  const set = (change: Partial<typeof values>) => setValues({ ...values, ...change });
  const field = (name: keyof typeof values) => ({
    value: values[name],
    onChange: ({ currentTarget }: ChangeEvent<HTMLInputElement>) => set({ [name]: currentTarget.value }),
  });

  const saving = useMutation({
    meta: { inline: true },
    async mutationFn() {
      const typed = values.url.trim();
      const fields = {
        ...values,
        url: typed.startsWith('/') ? baseUrl + typed : withScheme(typed),
        code: values.code.trim() || undefined,
        expires: values.expires ? new Date(values.expires).getTime() / 1000 : null,
      };
      if (link.code === undefined) return api.links.create(fields);
      // Only what was changed is sent, so another person's change to the rest stays.
      const names = (Object.keys(values) as (keyof typeof values)[]).filter(
        (name) => values[name] !== before[name],
      );
      return api.links.change({
        ...Object.fromEntries(names.map((name) => [name, fields[name]])),
        code: link.code,
      });
    },
    onSuccess({ code }) {
      void queryClient.invalidateQueries({ queryKey: queries.links.key() });
      onSaved(code);
    },
  });

  const settings = useQuery(queries.site.settings.queryOptions());
  const localOnly =
    settings.data?.baseUrl === '' ? '. For a public address, first set the base URL on the Site screen.' : '';
  const isNew = link.code === undefined;
  return (
    <FormDialog
      title={isNew ? 'New short link' : `Edit /${before.code}`}
      action={isNew ? 'Create and copy' : 'Save'}
      size="lg"
      saving={saving}
      onSubmit={saving.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Destination"
        placeholder="https://example.com/a/long/address"
        description={values.url.startsWith('/') && `On this site: ${baseUrl}${values.url}${localOnly}`}
        inputWrapperOrder={['label', 'input', 'description']}
        required
        data-autofocus
        spellCheck={false}
        {...field('url')}
      />
      <SimpleGrid cols={2} spacing="sm">
        <TextInput
          label="Code"
          placeholder="Random"
          leftSection="/"
          disabled={!isNew}
          spellCheck={false}
          {...field('code')}
        />
        <TextInput label="Title" {...field('title')} />
        <Autocomplete
          label="Campaign"
          data={campaigns}
          limit={8}
          openOnFocus={false}
          value={values.campaign}
          onChange={(campaign) => set({ campaign })}
        />
        <TextInput label="Expires (your local time)" type="datetime-local" {...field('expires')} />
        <OwnerChoice label="Owner" none="Nobody" value={values.owner} onChange={(owner) => set({ owner })} />
      </SimpleGrid>
      <UtmFields url={values.url} onChange={(url) => set({ url })} />
    </FormDialog>
  );
}
