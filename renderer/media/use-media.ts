import { useQuery } from '@tanstack/react-query';
import { api, queries } from '../api';
import { resultOf } from '../ui/job';

/** Every stored file. Finding where each is used reads all articles, so it is done when a list of them is opened. */
export const useMedia = () =>
  useQuery({
    queryKey: queries.media.list.key(),
    queryFn: async ({ signal }) => (await resultOf(await api.media.list(undefined, { signal }))).items,
  });
