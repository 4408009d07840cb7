import { Button, Group, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { addDays, lastDays, lengthOf, utcDay, type Period } from '../../common/days';
import { api, queries, type Outputs } from '../api';
import { navigate } from '../navigation';
import { notify } from '../notices';
import { Breakdown } from '../ui/charts/breakdown';
import { Figure, Figures } from '../ui/charts/figure';
import { RangePicker } from '../ui/charts/range-picker';
import { dayLabel, TimeChart } from '../ui/charts/time-chart';
import { countryName, WorldMap } from '../ui/charts/world-map';
import { pickSaveFile } from '../ui/files';
import { Panel } from '../ui/screen';
import { Loaded } from '../ui/states';
import classes from './links.module.css';
import { useExport } from './use-export';

type Statistics = Outputs['links']['statistics'];

const PRESETS = {
  1: 'Today',
  7: 'Last 7 days',
  30: 'Last 30 days',
  90: 'Last 90 days',
  365: 'Last 365 days',
};
type Range = `${keyof typeof PRESETS}` | Period;

/** The chosen period stays as the user goes from one link to the next. */
const useRange = create<{ range: Range }>(() => ({ range: '30' }));

const periodOf = (range: Range) =>
  typeof range === 'string' ? lastDays(Number(range), utcDay(Date.now())) : range;

function OverTime({ statistics: { days, hours } }: { statistics: Statistics }) {
  if (days.length === 1) {
    const labels = hours.map((_, hour) => `${String(hour).padStart(2, '0')}:00`);
    return (
      <TimeChart
        name="Clicks by hour"
        timeZone="UTC"
        labels={labels}
        series={[{ name: 'Clicks', role: 'main', values: hours }]}
      />
    );
  }
  return (
    <TimeChart
      name="Clicks by day"
      timeZone="UTC"
      labels={days.map(({ day }) => dayLabel(day))}
      series={[
        { name: 'Clicks', role: 'main', values: days.map(({ clicks }) => clicks) },
        { name: 'Visitors (estimate)', role: 'second', values: days.map(({ visitors }) => visitors) },
        {
          name: 'Clicks in the period before',
          role: 'before',
          values: days.map(({ clicksBefore }) => clicksBefore),
        },
      ]}
    />
  );
}

function Report({ statistics, ofOneLink }: { statistics: Statistics; ofOneLink: boolean }) {
  const { clicks, visitors, automated, before, period, detailedFrom, countries } = statistics;
  const beforeIsDetailed = addDays(period.from, -lengthOf(period)) >= detailedFrom;
  return (
    <>
      <Figures>
        <Figure label="Clicks" value={clicks} before={before.clicks} />
        <Figure
          label="Unique visitors"
          estimate
          value={visitors}
          before={beforeIsDetailed ? before.visitors : undefined}
        />
        <Figure
          label="Automated requests"
          value={automated}
          note="Bots, previews and prefetches; not clicks"
        />
      </Figures>
      {period.from < detailedFrom && (
        <Text c="dimmed">
          Before {detailedFrom} only the daily clicks are kept, with no visitors or breakdowns.
        </Text>
      )}
      <Panel title="Over time">
        <OverTime statistics={statistics} />
      </Panel>
      {!ofOneLink && (
        <Panel title="Top links">
          <Breakdown
            headings={['Link', 'Clicks']}
            total={clicks}
            rows={statistics.topLinks.map((link) => ({ ...link, name: link.code, count: link.clicks }))}
            label={({ code, title, url }) => `/${code} · ${title || url}`}
            onOpen={({ code }) => navigate('links', { code })}
          />
        </Panel>
      )}
      <Panel title="Countries">
        <div className={classes.countries}>
          <WorldMap name="Clicks by country" countries={countries} />
          <div>
            <Breakdown
              headings={['Country', 'Clicks']}
              rows={countries}
              label={({ name }) => countryName(name)}
            />
          </div>
        </div>
      </Panel>
      <div className={classes.breakdowns}>
        <Panel title="Referrers">
          <Breakdown headings={['Referrer', 'Clicks']} total={clicks} rows={statistics.referrers} />
        </Panel>
        <Panel title="Browsers">
          <Breakdown headings={['Browser', 'Clicks']} rows={statistics.browsers} />
        </Panel>
        <Panel title="Devices">
          <Breakdown headings={['Device', 'Clicks']} rows={statistics.devices} />
        </Panel>
      </div>
    </>
  );
}

interface AnalyticsProps {
  /** One link, one campaign, or with neither all links. */
  code?: string;
  campaign?: string;
  /** Stands before the period. */
  filter?: ReactNode;
}

export function Analytics({ code, campaign, filter }: AnalyticsProps) {
  const { range } = useRange();
  const query = useQuery({
    queryKey: [...queries.links.statistics.key(), { code, campaign, range }],
    // A preset is worked out at each refresh, so it moves on at midnight.
    queryFn: () => api.links.statistics({ code, campaign, period: periodOf(range) }),
    placeholderData: keepPreviousData,
    // A long period reads many keys, and one more click hardly shows in it.
    refetchInterval: lengthOf(periodOf(range)) <= 31 ? 1000 : 10_000,
  });
  const period = periodOf(range);
  const name = `${code ?? (campaign || 'all links')} ${period.from} to ${period.to}`;
  const perLink = useExport();
  const figures = useMutation({
    async mutationFn() {
      const file = await pickSaveFile('Save the figures', `${name}.csv`);
      if (!file) return;
      await api.links.exportStatistics({ code, campaign, period, file });
      notify('Saved the figures.');
    },
  });

  const icon = <IconDownload size={14} />;
  return (
    <Stack>
      <Group gap="xs">
        {filter}
        <RangePicker
          presets={PRESETS}
          value={range}
          period={period}
          onChange={(next: Range) => useRange.setState({ range: next })}
        />
        <Button
          variant="default"
          ml="auto"
          leftSection={icon}
          loading={figures.isPending}
          onClick={() => figures.mutate()}
        >
          Figures as CSV
        </Button>
        {code === undefined && (
          <Button
            variant="default"
            leftSection={icon}
            loading={perLink.saving}
            onClick={() => perLink.start(`${name} by link`, { campaign, period, sort: 'clicks' })}
          >
            Each link as CSV
          </Button>
        )}
      </Group>
      <Loaded query={query}>
        {(statistics) => <Report statistics={statistics} ofOneLink={code !== undefined} />}
      </Loaded>
    </Stack>
  );
}
