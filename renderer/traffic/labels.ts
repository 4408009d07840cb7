import type { Axis } from '../../main/traffic/series';

export const RANGES = { hour: 'Last hour', day: 'Last 24 hours', week: 'Last 7 days', month: 'Last 30 days' };

export const KINDS: Partial<Record<string, string>> = {
  view: 'Page views',
  static: 'Static files',
  bot: 'Bots',
  redirect: 'Redirects',
  error: 'Errors',
  other: 'Other methods and prefetches',
};

export function labelsOf({ grain, starts }: Axis, timeZone: string): string[] {
  const year = starts.length > 365 ? 'numeric' : undefined;
  const format = new Intl.DateTimeFormat(
    undefined,
    grain === 'day'
      ? { year, month: 'short', day: 'numeric', timeZone: 'UTC' }
      : { timeStyle: 'short', timeZone },
  );
  return starts.map((start) => format.format(start * 1000));
}

/** A path as an address bar shows it. */
export function readablePath(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
