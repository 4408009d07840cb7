import { useMutation } from '@tanstack/react-query';
import { queries, queryClient } from '../api';

/** What a traffic dialog submits. Its failure shows in the dialog, and may still have counted something. */
export const useSaving = (submit: () => Promise<unknown>) =>
  useMutation({
    meta: { inline: true },
    mutationFn: submit,
    onSettled() {
      for (const queryKey of [queries.traffic.key(), queries.visits.key()])
        void queryClient.invalidateQueries({ queryKey });
    },
  });
