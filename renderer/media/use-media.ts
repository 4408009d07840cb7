import { useQuery } from '@tanstack/react-query';
import { api, queries } from '../api';

/** Every stored file. Finding where each is used reads all articles, so it is done when a list of them is opened. */
export const useMedia = () =>
  useQuery({
    queryKey: queries.media.list.key(),
    async queryFn({ signal }) {
      const updates = await api.media.list(undefined, { signal });
      for (;;) {
        const update = await updates.next();
        if (update.done) return update.value.items;
      }
    },
  });
