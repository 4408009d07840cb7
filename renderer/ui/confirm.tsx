import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import type { ReactNode } from 'react';

/** Asks before something that cannot be undone. `action` names it on the button: "Delete 3 links". */
export function confirm({ title, body, action }: { title: string; body: ReactNode; action: string }) {
  return new Promise<boolean>((resolve) => {
    modals.openConfirmModal({
      title,
      children: <Text component="div">{body}</Text>,
      labels: { confirm: action, cancel: 'Cancel' },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    });
  });
}
