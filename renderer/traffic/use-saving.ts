import { useMutation } from '@tanstack/react-query';
import { queries, queryClient } from '../api';

/** What a traffic dialog submits. Its failure shows in the dialog, and may still have counted something. */
export const useSaving = (submit: () => Promise<unknown>) =>
  useMutation({
    meta: { inline: true },
    mutationFn: submit,
    onSettled: () => void queryClient.invalidateQueries({ queryKey: queries.traffic.key() }),
  });
