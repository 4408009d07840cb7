import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queries, queryClient } from '../api';
import { useFocusReturn } from './use-focus-return';

interface FormDialogProps {
  title: string;
  /** The label of the button that submits. */
  action: string;
  /** Its failure is shown in the form, which stays open. */
  submit: () => Promise<unknown>;
  onClose: () => void;
  /** At the left of the buttons. */
  aside?: ReactNode;
  /** Stands in for the buttons while long work runs. */
  progress?: ReactNode;
  children: ReactNode;
}

export function FormDialog({ title, action, submit, onClose, aside, progress, children }: FormDialogProps) {
  useFocusReturn();
  const { mutate, isPending, error } = useMutation({
    meta: { inline: true },
    mutationFn: submit,
    onSettled: () => void queryClient.invalidateQueries({ queryKey: queries.traffic.key() }),
  });
  return (
    <Modal opened title={title} onClose={() => isPending || onClose()}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate();
        }}
      >
        <Stack gap="sm">
          {children}
          {error && (
            <Text c="var(--accent)" role="alert">
              {error.message}
            </Text>
          )}
          {progress ?? (
            <Group gap="xs" mt="xs">
              {aside}
              <Button variant="default" ml="auto" onClick={onClose}>
                Cancel
              </Button>
              <Button type="submit" loading={isPending}>
                {action}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Modal>
  );
}
