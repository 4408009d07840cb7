import type { Progress } from '../common/progress';

/** What long work is handed: a way to be cancelled and a way to be watched. */
export interface Task {
  signal: AbortSignal;
  /** Cheap to call often; the transports thin the reports out. */
  report: (progress: Progress) => void;
}

const REPORT_INTERVAL_MS = 100;

export function createTask(signal: AbortSignal, show: (progress: Progress) => void): Task {
  let shownAt = -Infinity;
  return {
    signal,
    report(progress) {
      if (performance.now() - shownAt < REPORT_INTERVAL_MS) return;
      shownAt = performance.now();
      show(progress);
    },
  };
}

/** For callers that neither watch nor cancel. */
export const unattended = createTask(new AbortController().signal, () => undefined);
