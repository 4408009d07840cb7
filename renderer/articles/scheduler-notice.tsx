import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { queries } from '../api';

/** Says so when nothing but an open window would publish a scheduled article. */
export function SchedulerNotice() {
  const { data, isPending } = useQuery(
    queries.articles.hasUnattendedScheduler.queryOptions({ refetchInterval: 10_000 }),
  );
  if (isPending || data) return null;
  return (
    <Text size="xs" c="var(--warning)">
      No <code>rubric serve</code> is known to be running. Without it, a scheduled article goes live only once
      a Rubric window is open.
    </Text>
  );
}
