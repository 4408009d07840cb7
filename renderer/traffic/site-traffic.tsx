import { Button, Group, Stack } from '@mantine/core';
import { IconCalendarOff, IconDownload } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { lastDays, utcDay } from '../../common/days';
import type { Range } from '../../main/traffic/ranges';
import type { ListedSite } from '../../main/traffic/site-list';
import { api, queries } from '../api';
import { notify } from '../notices';
import { RangePicker } from '../ui/charts/range-picker';
import { pickSaveFile } from '../ui/files';
import { Empty, Loaded } from '../ui/states';
import { Dashboard } from './dashboard';
import { RANGES } from './labels';
import { PageDrawer } from './page-drawer';
import { usePace } from './use-pace';

const ROWS = 50;

interface SiteTrafficProps {
  site: ListedSite;
  range: Range;
  onRange: (range: Range) => void;
}

export function SiteTraffic({ site: { name: site, latest }, range, onRange }: SiteTrafficProps) {
  const [path, setPath] = useState<string>();
  const [today] = useState(() => utcDay(Date.now()));
  const input = { site, range, limit: ROWS };
  const { timed, refetchInterval } = usePace();
  const report = useQuery({
    queryKey: queries.traffic.report.queryKey({ input }),
    queryFn: () => timed(api.traffic.report(input)),
    refetchInterval,
  });
  const save = useMutation({
    async mutationFn() {
      const file = await pickSaveFile('Export traffic', `${site}-traffic.csv`);
      if (file) await api.traffic.export({ site, range, file }).then(() => notify('Exported the traffic.'));
    },
  });

  const nothing = (
    <Empty
      icon={IconCalendarOff}
      title="No requests in this period"
      actions={
        latest && (
          <Button variant="default" onClick={() => onRange(lastDays(30, latest))}>
            Show the latest 30 days with views
          </Button>
        )
      }
    >
      Requests to {site} appear here as they are recorded.
    </Empty>
  );
  return (
    <Stack mih="100%">
      <Group justify="space-between">
        <RangePicker
          presets={RANGES}
          value={range}
          period={report.data?.period ?? lastDays(1, today)}
          onChange={onRange}
        />
        <Button variant="default" leftSection={<IconDownload size={14} />} onClick={() => save.mutate()}>
          Export CSV…
        </Button>
      </Group>
      <Loaded query={report}>
        {(data) => (data.totals.requests > 0 ? <Dashboard report={data} onOpenPage={setPath} /> : nothing)}
      </Loaded>
      {path !== undefined && <PageDrawer page={{ site, range, path }} onClose={() => setPath(undefined)} />}
    </Stack>
  );
}
