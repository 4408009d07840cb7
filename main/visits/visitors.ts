import type { Database } from '../redis/database';
import type { Window } from '../traffic/windows';
import type { Chart, Question, Visitors } from './subject';

/** One PFCOUNT unites this many HyperLogLogs within the time for which a command may hold Redis. */
const MOST_KEYS = 400;

/** A period's visitors are the union of its windows: who came on two days is one visitor. */
export async function estimateVisitors(
  { redis }: Database,
  { steps }: Question,
  chart: Chart,
  keyOf: (window: Window) => string | undefined,
): Promise<Visitors> {
  async function unite(windows: Window[], visits: number[]): Promise<number | undefined> {
    const total = visits.reduce((sum, count) => sum + count, 0);
    if (total === 0) return 0;
    const keys = windows.flatMap((window) => keyOf(window) ?? []);
    const exist = keys.length > MOST_KEYS ? await Promise.all(keys.map((key) => redis.exists(key))) : [];
    const present = keys.filter((_, at) => exist[at] !== 0);
    if (present.length > MOST_KEYS) return undefined;
    // An estimate can overshoot, but there are never more visitors than visits.
    return present.length === 0 ? 0 : Math.min(total, await redis.pfcount(present));
  }
  const visits = chart.visits.slice(chart.stepsBefore);
  const [total, before, ...each] = await Promise.all([
    unite(steps.windows.slice(steps.stepsBefore), visits),
    unite(steps.windows.slice(0, steps.stepsBefore), chart.visits.slice(0, chart.stepsBefore)),
    ...chart.windows.slice(chart.stepsBefore).map((window, at) => unite([window], visits.slice(at, at + 1))),
  ]);
  return { total, before, steps: each.map((estimate) => estimate ?? 0) };
}
