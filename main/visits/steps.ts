import { addDays, daysOf, lengthOf, periodBefore, utcDay, type Day, type Period } from '../../common/days';
import { RubricError } from '../../common/errors';
import { startsOfDays } from '../../common/time-zones';
import { spanOf, type Range } from '../traffic/ranges';
import { SECONDS, windowAt, type Grain, type Window } from '../traffic/windows';

/** A range and the period before it, cut into the steps of a chart. */
export interface Steps {
  period: Period;
  grain: Grain;
  /** The period before comes first. */
  windows: Window[];
  stepsBefore: number;
  /** When each step begins, and when the last ends, in epoch seconds. */
  boundaries: number[];
}

export function stepsOf(range: Range, timeZone: string, now: number, mostDays: number): Steps {
  const { period, steps, before } = spanOf(range, timeZone, now);
  if (lengthOf(period) > mostDays)
    throw new RubricError('bad-input', `Choose at most ${mostDays.toLocaleString('en')} days.`);
  const windows = [...before, ...steps];
  const grain = steps[0]?.grain ?? 'day';
  const boundaries =
    grain === 'day'
      ? startsOfDays(timeZone, daysOf({ from: periodBefore(period).from, to: addDays(period.to, 1) }))
      : [...windows.map(({ start }) => start), (windows.at(-1)?.start ?? 0) + SECONDS[grain]];
  return { period, grain, windows, stepsBefore: before.length, boundaries };
}

/** The same steps of one day each, cut into hours from each midnight on. */
export function byHour({ period, stepsBefore, boundaries: midnights }: Steps): Steps {
  const hoursOfDays = midnights.slice(1).map((end, day) => {
    const start = midnights[day] ?? end;
    return Array.from(
      { length: Math.ceil((end - start) / SECONDS.hour) },
      (_, hour) => start + hour * SECONDS.hour,
    );
  });
  const starts = hoursOfDays.flat();
  return {
    period,
    grain: 'hour',
    windows: starts.map((start) => ({ ...windowAt('hour', start), start })),
    stepsBefore: hoursOfDays.slice(0, stepsBefore).flat().length,
    boundaries: [...starts, ...midnights.slice(-1)],
  };
}

/** The UTC days that can have visits of these steps, or can have added to their windows. */
export function utcDaysAround({ grain, boundaries }: Steps): Day[] {
  const margin = grain === 'day' ? SECONDS.day : 0;
  const from = utcDay(1000 * ((boundaries[0] ?? 0) - margin));
  return daysOf({ from, to: utcDay(1000 * ((boundaries.at(-1) ?? 0) + margin - 1)) });
}
