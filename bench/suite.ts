import type { Random } from '../common/seeded-random';

export interface Run {
  /** 0.1, 1 or 10: the size of the inputs against the usual one. */
  scale: number;
  seed: number;
  /** Only the usual size is being run, and the user is waiting. */
  quick: boolean;
  random: Random;
}

export interface Row {
  name: string;
  /** Rubric's figure, with its unit. */
  measured: string;
  /** What it is set against, and that one's figure from the same run. */
  baseline: string;
  /** Higher is better. */
  ratio: number;
  /** The least ratio that is good enough. A row without one only reports. */
  target?: number;
}

/** A suite starts its own servers, and stops them before it ends. */
export type Suite = (run: Run) => AsyncGenerator<Row>;

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? NaN;
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each contender. They take turns, so a slow moment of the machine hits them alike. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { work, times } of entries) times.push(await elapsedMs(work));
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export const milliseconds = (time: number) => `${Number(time.toPrecision(3)).toLocaleString('en')} ms`;

/** A row for a figure that must stay under a limit: the ratio is the headroom. */
export function withinLimit(name: string, value: number, limit: number, unit: string): Row {
  const measured = `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`;
  return {
    name,
    measured,
    baseline: `limit ${limit} ${unit}`,
    ratio: limit / Math.max(value, limit / 1000),
    target: 1,
  };
}
