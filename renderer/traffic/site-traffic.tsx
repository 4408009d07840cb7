import { Button } from '@mantine/core';
import { IconCalendarOff } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { lastDays } from '../../common/days';
import type { Range } from '../../main/traffic/ranges';
import type { TrafficReport } from '../../main/traffic/report';
import type { ListedSite } from '../../main/traffic/site-list';
import { Empty, Loaded } from '../ui/states';
import { Dashboard } from './dashboard';
import { PageDrawer } from './page-drawer';

interface SiteTrafficProps {
  site: ListedSite;
  range: Range;
  report: UseQueryResult<TrafficReport>;
  onRange: (range: Range) => void;
}

export function SiteTraffic({ site: { name, latest }, range, report, onRange }: SiteTrafficProps) {
  const [path, setPath] = useState<string>();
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
      Requests to {name} appear here as they are recorded.
    </Empty>
  );
  return (
    <>
      <Loaded query={report}>
        {(data) => (data.totals.requests === 0 ? nothing : <Dashboard report={data} onOpenPage={setPath} />)}
      </Loaded>
      {path !== undefined && (
        <PageDrawer page={{ site: name, range, path }} onClose={() => setPath(undefined)} />
      )}
    </>
  );
}
