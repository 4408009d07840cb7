import { create } from 'zustand';
import { SCREENS, type ScreenName } from '../../common/commands';
import type { Progress } from '../../common/progress';

interface ListedJob {
  /** The screen that started it. */
  screen: ScreenName;
  /** None once it has ended. */
  progress?: Progress;
  /** Whether the part of the screen that started it is on show. */
  watched: boolean;
  cancel: () => void;
}

/** The jobs that are running, and those that ended while their screen was not on show. */
export const useJobList = create<Record<string, ListedJob>>(() => ({}));

export const listJob = (id: string, job: ListedJob) => useJobList.setState({ [id]: job });

export function updateJob(id: string, change: Partial<ListedJob>): void {
  const job = useJobList.getState()[id];
  if (job) listJob(id, { ...job, ...change });
}

export const describeRunningJobs = () =>
  Object.values(useJobList.getState()).flatMap(({ screen, progress }) =>
    progress ? `${SCREENS[screen].label}: ${progress.message}` : [],
  );

/** Forgets the jobs that have ended, of one screen or of all. */
export function forgetEndedJobs(of?: ScreenName): void {
  const kept = Object.entries(useJobList.getState()).filter(
    ([, { screen, progress }]) => progress !== undefined || (of !== undefined && screen !== of),
  );
  useJobList.setState(Object.fromEntries(kept), true);
}
