import { Switch } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { queries, queryClient } from '../api';

/** Opens or closes the comments of the whole site. */
export function OpenSwitch() {
  const settings = useQuery(queries.site.settings.queryOptions());
  const saving = useMutation(
    queries.site.saveSettings.mutationOptions({
      onSettled: () => queryClient.invalidateQueries({ queryKey: queries.site.key() }),
    }),
  );
  if (!settings.data) return null;
  const { comments } = saving.isPending ? saving.variables : settings.data;
  return (
    <Switch
      size="xs"
      label="The site takes comments"
      checked={comments === 'open'}
      onChange={({ target }) => saving.mutate({ comments: target.checked ? 'open' : 'closed' })}
    />
  );
}
