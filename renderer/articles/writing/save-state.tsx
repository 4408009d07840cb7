import { Text } from '@mantine/core';
import type { Pending } from '../../../main/offline/outbox';

const STATES: Record<Pending['waiting'], string> = {
  sending: 'Saving…',
  private: 'Edits are private until you update',
  offline: 'Saved on this computer',
  refused: 'Saved on this computer only',
  conflict: 'Conflict',
};

export function SaveState({
  unsaved,
  pending,
  stored,
}: {
  unsaved: boolean;
  pending?: Pending;
  stored: boolean;
}) {
  const settled = pending?.diskFault
    ? 'Not saved'
    : pending
      ? STATES[pending.waiting]
      : stored
        ? 'Saved'
        : '';
  return (
    <Text c="dimmed" truncate>
      {unsaved && pending?.waiting !== 'private' ? STATES.sending : settled}
    </Text>
  );
}
