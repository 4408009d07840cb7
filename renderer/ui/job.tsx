import { Button, Group, Progress as Bar, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { Progress } from '../../common/progress';
import { queryClient } from '../api';

/**
 * Runs a procedure that streams progress and returns a result. `data` is the result, or `null` after a cancel.
 * Whatever the job changed, every query is refreshed when it ends.
 */
export function useJob<Input, Result>(
  call: (input: Input, options: { signal: AbortSignal }) => Promise<AsyncIterator<Progress, Result>>,
) {
  const [progress, setProgress] = useState<Progress>();
  const running = useRef<AbortController>(undefined);

  const mutation = useMutation({
    meta: { inline: true },
    async mutationFn(input: Input) {
      const { signal } = (running.current = new AbortController());
      setProgress({ message: 'Starting…' });
      try {
        const updates = await call(input, { signal });
        for (;;) {
          const update = await updates.next();
          if (signal.aborted) return null;
          if (update.done) return update.value;
          setProgress(update.value);
        }
      } catch (error) {
        if (signal.aborted) return null;
        throw error;
      } finally {
        setProgress(undefined);
        void queryClient.invalidateQueries();
      }
    },
  });
  return { ...mutation, progress, cancel: () => running.current?.abort() };
}

/** A job's bar and Cancel button while it runs, and its error if it fails. */
export function JobStatus({
  job,
}: {
  job: { progress?: Progress; error: Error | null; cancel: () => void };
}) {
  if (job.error)
    return (
      <Text c="var(--accent)" role="alert">
        {job.error.message}
      </Text>
    );
  if (!job.progress) return null;
  const { message, fraction } = job.progress;
  return (
    <Stack gap={6}>
      <Group justify="space-between" wrap="nowrap">
        <Text role="status" truncate>
          {message}
        </Text>
        <Button variant="default" onClick={job.cancel}>
          Cancel
        </Button>
      </Group>
      <Bar size="sm" value={(fraction ?? 1) * 100} animated={fraction === undefined} aria-label="Progress" />
    </Stack>
  );
}
