import { useQuery } from '@tanstack/react-query';
import { api, queries } from '../api';

export const useTags = () => useQuery(queries.articles.tags.queryOptions());

/** For completion. Read once when a field appears, or else each save while someone types would count every tag again. */
export const useTagNames = () =>
  useQuery({
    queryKey: ['tag names'],
    queryFn: async () => (await api.articles.tags()).map(({ name }) => name),
    staleTime: 'static',
    gcTime: 0,
  }).data ?? [];
