import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, queries, type Inputs } from '../api';
import { usePace } from './use-pace';

/** Live figures. While another filter loads, those of the last one stay, so that nothing jumps. */
export function useDashboard(input: Inputs['visits']['dashboard']) {
  const { timed, refetchInterval } = usePace();
  return useQuery({
    queryKey: queries.visits.dashboard.queryKey({ input }),
    queryFn: () => timed(api.visits.dashboard(input)),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}
