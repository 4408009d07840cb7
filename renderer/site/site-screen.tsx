import { SimpleGrid } from '@mantine/core';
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
          <SimpleGrid cols={{ base: 1, lg: 2 }} maw={1300} style={{ alignItems: 'start' }}>
            {server.data && <ServerPanel status={server.data} />}
            <SettingsPanel settings={saved} />
          </SimpleGrid>
        )}
      </Loaded>
    </Screen>
  );
}
