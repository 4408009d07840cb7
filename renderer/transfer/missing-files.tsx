import { Button, Checkbox, Fieldset, Group, Stack, TextInput } from '@mantine/core';
import { useState } from 'react';
import { counted } from '../../common/counted';
import type { ImportReport } from '../../main/articles/import/source';

interface MissingFilesProps {
  missing: ImportReport['missingFiles'];
  onFetch: (hosts: string[]) => void;
}

/** An export can name any host, so each is contacted only after its own tick. */
export function MissingFiles({ missing, onFetch }: MissingFilesProps) {
  const [ticked, setTicked] = useState<string[]>([]);
  const [typed, setTyped] = useState('');
  const hasUnnamedHost = missing.some(({ host }) => host === '');
  // Files without a host are looked for on the first.
  const hosts = [...(ticked.includes('') ? [typed.trim()] : []), ...ticked.filter(Boolean)];
  const toggle = (host: string) =>
    setTicked(ticked.includes(host) ? ticked.filter((other) => other !== host) : [...ticked, host]);

  return (
    <Fieldset legend="Some files are still on the old site">
      <Stack gap="xs">
        {missing.map(({ host, files }) => (
          <Checkbox
            key={host}
            label={`${counted(files, 'file')} from ${host || 'the old site'}`}
            checked={ticked.includes(host)}
            onChange={() => toggle(host)}
          />
        ))}
        {hasUnnamedHost && (
          <TextInput
            label="The old site's address"
            description="The export does not name it."
            placeholder="blog.example.com"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <Group>
          <Button
            variant="default"
            disabled={hosts.length === 0 || hosts.includes('')}
            onClick={() => onFetch(hosts)}
          >
            Download the missing files
          </Button>
        </Group>
      </Stack>
    </Fieldset>
  );
}
