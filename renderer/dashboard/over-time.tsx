import { addDays } from '../../common/days';
import { stepLabels } from '../../common/visit-labels';
import type { Dashboard } from '../../main/visits/dashboard';
import { TimeChart, type TimeSeries } from '../ui/charts/time-chart';

interface OverTimeProps {
  dashboard: Dashboard;
  /** "Views" or "Clicks". */
  unit: string;
  name?: string;
  height?: number;
  onDay?: (day: string) => void;
}

/** The period, its visitors where they are known, and the period before. */
export function OverTime({ dashboard, unit, name, height, onDay }: OverTimeProps) {
  const { counts, countsBefore, before, visitors, grain, period, timeZone } = dashboard;
  const series: TimeSeries[] = [{ name: unit, values: counts, role: 'main' }];
  // The hours of an old import, and windows that another program wrote, know no visitors.
  if (visitors?.steps.some(Boolean))
    series.push({ name: 'Visitors (estimate)', values: visitors.steps, role: 'second' });
  if (before > 0)
    series.push({ name: 'The period before', values: countsBefore.slice(0, counts.length), role: 'before' });
  return (
    <TimeChart
      name={name ?? `${unit} by ${grain}`}
      labels={stepLabels(dashboard)}
      series={series}
      timeZone={timeZone}
      height={height}
      onStep={onDay && grain === 'day' ? (step) => onDay(addDays(period.from, step)) : undefined}
    />
  );
}
