import { Button, Group, Progress as Bar, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useId } from 'react';
import { SCREENS } from '../../common/commands';
import type { Progress } from '../../common/progress';
import { queryClient } from '../api';
import { useNavigation } from '../navigation';
import { forgetEndedJobs, listJob, updateJob, useJobList } from './job-list';
import { notify, notifyFailure } from '../notices';
import { Problem } from './problem';

type Call<Input, Result> = (
  input: Input,
  options: { signal: AbortSignal },
) => Promise<AsyncIterator<Progress, Result>>;

/** The result of a job whose progress nobody watches. */
export async function resultOf<Result>(updates: AsyncIterator<Progress, Result>): Promise<Result> {
  for (;;) {
    const update = await updates.next();
    if (update.done) return update.value;
  }
}

/**
 * Runs a procedure that streams progress and returns a result. `data` is the result, or `null` after a cancel.
 * The job goes on when its screen is left. Whatever it changed, every query is refreshed when it ends.
 */
export function useJob<Input, Result>(call: Call<Input, Result>) {
  const id = useId();
  const job = useJobList((jobs) => jobs[id]);
  useEffect(() => {
    updateJob(id, { watched: true });
    return () => updateJob(id, { watched: false });
  }, [id]);

  const mutation = useMutation({
    meta: { inline: true },
    async mutationFn(input: Input) {
      const running = new AbortController();
      const { signal } = running;
      const { screen } = useNavigation.getState();
      listJob(id, {
        screen,
        progress: { message: 'Starting…' },
        watched: true,
        cancel: () => running.abort(),
      });
      try {
        const updates = await call(input, { signal });
        for (;;) {
          const update = await updates.next();
          if (signal.aborted) return null;
          if (update.done) return update.value;
          updateJob(id, { progress: update.value });
        }
      } catch (error) {
        if (signal.aborted) return null;
        throw error;
      }
    },
    onSettled(result, error) {
      const { screen = 'home', watched } = useJobList.getState()[id] ?? {};
      updateJob(id, { progress: undefined });
      forgetEndedJobs(useNavigation.getState().screen);
      if (!watched && error) notifyFailure(error);
      else if (!watched && result !== null) notify(`${SCREENS[screen].label}: the work is done.`);
      void queryClient.invalidateQueries();
    },
  });
  return { ...mutation, progress: job?.progress, cancel: () => job?.cancel() };
}

/** A job's bar and Cancel button while it runs, and its error if it fails. */
export function JobStatus({
  job,
}: {
  job: { progress?: Progress; error: Error | null; cancel: () => void };
}) {
  if (!job.progress) return <Problem error={job.error} />;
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
