import { Button, CopyButton, Group, Stack, Text, Textarea } from '@mantine/core';
import type { Outputs } from '../api';
import { Dialog } from '../ui/dialog';
import { formatDate } from '../ui/format';

type TokenDialogProps = Outputs['accounts']['createToken'] & { onClose: () => void };

export function TokenDialog({ email, token, expires, onClose }: TokenDialogProps) {
  return (
    <Dialog title={`A new API token for ${email}`} size="lg" closeOnClickOutside={false} onClose={onClose}>
      <Stack gap="sm">
        <Textarea aria-label="Token" readOnly autosize value={token} />
        <Text c="dimmed">
          It cannot be shown again, and lasts until {formatDate(expires)}. A program sends it as
          “Authorization: Bearer &lt;token&gt;”.
        </Text>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Done
          </Button>
          <CopyButton value={token}>
            {({ copied, copy }) => (
              <Button data-autofocus onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        </Group>
      </Stack>
    </Dialog>
  );
}
