import { Button } from '@mantine/core';
import { IconCalendarOff } from '@tabler/icons-react';
import { lastDays } from '../../common/days';
import type { ListedSite } from '../../main/traffic/site-list';
import { api } from '../api';
import { Dashboard } from '../dashboard/dashboard';
import { fileExport } from '../dashboard/toolbar';
import { setRange, useView } from '../dashboard/view';
import { Empty } from '../ui/states';
import { RequestPanels } from './request-panels';

export function SiteTraffic({ site: { name: site, latest } }: { site: ListedSite }) {
  const view = useView({ site });
  const csv = fileExport('Figures as CSV', 'csv', (file) =>
    api.traffic.export({ ...view.query, site, file }),
  );
  const empty = (
    <Empty
      icon={IconCalendarOff}
      title="No requests in this period"
      actions={
        latest && (
          <Button variant="default" onClick={() => setRange({ site }, lastDays(30, latest))}>
            Show the latest 30 days with views
          </Button>
        )
      }
    >
      Requests to {site} appear here as they are recorded.
    </Empty>
  );
  return (
    <Dashboard view={view} exports={[csv]} empty={empty}>
      {(dashboard) => !view.isFiltered && <RequestPanels view={view} dashboard={dashboard} />}
    </Dashboard>
  );
}
