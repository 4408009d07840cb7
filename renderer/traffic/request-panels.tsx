import { readablePath, stepLabels } from '../../common/visit-labels';
import type { Dashboard } from '../../main/visits/dashboard';
import { useDashboard } from '../dashboard/use-dashboard';
import type { View } from '../dashboard/view';
import { Breakdown } from '../ui/charts/breakdown';
import { TimeChart } from '../ui/charts/time-chart';
import { Panel } from '../ui/screen';

const KINDS: Partial<Record<string, string>> = {
  view: 'Page views',
  static: 'Static files',
  bot: 'Bots',
  redirect: 'Redirects',
  error: 'Errors',
  other: 'Other methods and prefetches',
};

const MINUTES_IN = { minute: 1, hour: 60, day: 1440 };

function Rate({ dashboard }: { dashboard: Dashboard }) {
  const { grain, requests, timeZone } = dashboard;
  const name = grain === 'minute' ? 'Each of the last 60 minutes' : `Average of each ${grain}`;
  return (
    <TimeChart
      name="Requests per minute"
      labels={stepLabels(dashboard)}
      series={[{ name, values: requests.map((count) => count / MINUTES_IN[grain]), role: 'main' }]}
      timeZone={timeZone}
      height={200}
    />
  );
}

function LiveRate({ view, meanwhile }: { view: View; meanwhile: Dashboard }) {
  const { data } = useDashboard({ ...view.query, range: 'hour', limit: 0 });
  return <Rate dashboard={data ?? meanwhile} />;
}

/** What a site has besides views: its requests of every kind. */
export function RequestPanels({ view, dashboard }: { view: View; dashboard: Dashboard }) {
  const { live, missing, statuses, kinds } = dashboard;
  const notFound = statuses.find(({ name }) => name === '404')?.count;
  return (
    <>
      <Panel title="Requests per minute">
        {live ? <LiveRate view={view} meanwhile={dashboard} /> : <Rate dashboard={dashboard} />}
      </Panel>
      {missing.length > 0 && (
        <Panel title="Not found">
          <Breakdown
            headings={['Path', 'Requests']}
            rows={missing}
            label={({ name }) => readablePath(name)}
            total={notFound}
            folded={6}
          />
        </Panel>
      )}
      <Panel title="Status codes">
        <Breakdown headings={['Status', 'Requests']} rows={statuses} folded={6} />
      </Panel>
      <Panel title="Kinds of request">
        <Breakdown
          headings={['Kind', 'Requests']}
          rows={kinds.filter(({ count }) => count > 0)}
          label={({ name }) => KINDS[name] ?? name}
        />
      </Panel>
    </>
  );
}
