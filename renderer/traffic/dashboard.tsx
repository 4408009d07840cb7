import { Stack } from '@mantine/core';
import type { Share, Totals, TrafficReport } from '../../main/traffic/report';
import { Breakdown } from '../ui/charts/breakdown';
import { Figure, Figures } from '../ui/charts/figure';
import { TimeChart, type TimeSeries } from '../ui/charts/time-chart';
import { countryName, WorldMap } from '../ui/charts/world-map';
import { formatNumber, formatPercent } from '../ui/format';
import { Panel } from '../ui/screen';
import { KINDS, labelsOf, readablePath } from './labels';
import classes from './traffic.module.css';

const botShare = ({ bots, requests }: Totals) => requests && bots / requests;

function Headline({ totals, before }: TrafficReport) {
  return (
    <Figures>
      <Figure label="Page views" value={totals.views} before={before.views} />
      {totals.visitors === undefined ? (
        <Figure label="Visitors" value={0} format={() => '–'} note="The period is too long" />
      ) : (
        <Figure label="Visitors" estimate value={totals.visitors} before={before.visitors} />
      )}
      <Figure label="Requests" value={totals.requests} before={before.requests} />
      <Figure
        label="Bot share"
        value={botShare(totals)}
        format={formatPercent}
        note={`${formatNumber(totals.bots)} requests`}
      />
    </Figures>
  );
}

function OverTime({ overTime, timeZone }: TrafficReport) {
  const series: TimeSeries[] = [{ name: 'Page views', values: overTime.views, role: 'main' }];
  // The hours of an old import, and windows that another program wrote, know no visitors.
  if (overTime.visitors.some(Boolean))
    series.push({ name: 'Visitors (estimate)', values: overTime.visitors, role: 'second' });
  return (
    <Panel title={`Views and visitors by ${overTime.grain}`}>
      <TimeChart
        name="Views and visitors"
        labels={labelsOf(overTime, timeZone)}
        series={series}
        timeZone={timeZone}
      />
    </Panel>
  );
}

function Rate({ rate, live, timeZone }: TrafficReport) {
  const name = live ? 'Requests in each of the last 60 minutes' : `Average of each ${rate.grain}`;
  return (
    <Panel title="Requests per minute">
      <TimeChart
        name="Requests per minute"
        labels={labelsOf(rate, timeZone)}
        series={[{ name, values: rate.values, role: 'main' }]}
        timeZone={timeZone}
        height={310}
      />
    </Panel>
  );
}

const pathLabel = ({ name }: Share) => readablePath(name);

export function Dashboard({
  report,
  onOpenPage,
}: {
  report: TrafficReport;
  onOpenPage: (path: string) => void;
}) {
  // With nothing to compare with, every page would be marked as new.
  const pages =
    report.before.views > 0 ? report.pages : report.pages.map(({ name, count }) => ({ name, count }));
  const notFound = report.statuses.find(({ name }) => name === '404')?.count;
  return (
    <Stack>
      <Headline {...report} />
      <OverTime {...report} />
      <div className={classes.panels}>
        <Panel title="Top pages">
          <Breakdown
            headings={['Page', 'Views']}
            rows={pages}
            total={report.totals.views}
            label={pathLabel}
            folded={10}
            onOpen={({ name }) => onOpenPage(name)}
          />
        </Panel>
        <Rate {...report} />
        <Panel title="Map">
          <WorldMap name="Views by country" countries={report.countries} height={250} />
        </Panel>
        <Panel title="Countries">
          <Breakdown
            headings={['Country', 'Views']}
            rows={report.countries}
            label={({ name }) => countryName(name)}
          />
        </Panel>
      </div>
      <div className={classes.small}>
        <Panel title="Referrers">
          <Breakdown headings={['Referrer', 'Views']} rows={report.referrers} total={report.totals.views} />
        </Panel>
        <Panel title="Not found">
          <Breakdown
            headings={['Path', 'Requests']}
            rows={report.missing}
            label={pathLabel}
            total={notFound}
          />
        </Panel>
        <Panel title="Status codes">
          <Breakdown headings={['Status', 'Requests']} rows={report.statuses} />
        </Panel>
        <Panel title="Kinds of request">
          <Breakdown
            headings={['Kind', 'Requests']}
            rows={report.kinds}
            label={({ name }) => KINDS[name] ?? name}
          />
        </Panel>
        <Panel title="Browsers">
          <Breakdown headings={['Browser', 'Views']} rows={report.browsers} />
        </Panel>
        <Panel title="Devices">
          <Breakdown headings={['Device', 'Views']} rows={report.devices} />
        </Panel>
      </div>
    </Stack>
  );
}
