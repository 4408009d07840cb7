export interface Problem {
  file: string;
  line: number;
  reason: string;
}

/** What an import has done. Each line that is not blank is accepted, rejected or known. */
export interface Summary {
  /** Requests newly recorded. */
  accepted: number;
  pageViews: number;
  rejected: number;
  /** Lines that an earlier import had dealt with. */
  known: number;
  /** The first few rejected lines. */
  problems: Problem[];
  /** The times of the earliest and the latest request, in epoch seconds. */
  earliest: number;
  latest: number;
}

const PROBLEMS_KEPT = 10;

export const emptySummary = (): Summary => ({
  accepted: 0,
  pageViews: 0,
  rejected: 0,
  known: 0,
  problems: [],
  earliest: Infinity,
  latest: -Infinity,
});

export function addProblem(summary: Summary, problem: Problem): void {
  summary.rejected++;
  if (summary.problems.length < PROBLEMS_KEPT) summary.problems.push(problem);
}

export function addTime(summary: Summary, time: number): void {
  if (time < summary.earliest) summary.earliest = time;
  if (time > summary.latest) summary.latest = time;
}

export function addSummary(total: Summary, part: Summary): void {
  total.accepted += part.accepted;
  total.pageViews += part.pageViews;
  total.rejected += part.rejected;
  total.known += part.known;
  total.problems = [...total.problems, ...part.problems].slice(0, PROBLEMS_KEPT);
  total.earliest = Math.min(total.earliest, part.earliest);
  total.latest = Math.max(total.latest, part.latest);
}
