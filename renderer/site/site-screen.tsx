import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { queries } from '../api';
import { Screen } from '../ui/screen';
import { Loaded } from '../ui/states';
import { ServerPanel } from './server-panel';
import { SettingsPanel } from './settings-panel';

export function SiteScreen() {
  const settings = useQuery(queries.site.settings.queryOptions());
  const server = useQuery(queries.site.server.queryOptions({ refetchInterval: 1000 }));
  return (
    <Screen title="Site">
      <Loaded query={settings}>
        {(saved) => (
          <Stack maw={680}>
            {server.data && <ServerPanel status={server.data} />}
            <SettingsPanel settings={saved} />
          </Stack>
        )}
      </Loaded>
    </Screen>
  );
}
