import { counted } from './counted';

/** A chart has one step a day, and reads each. `rubric top` has no such limit. */
export const LONGEST_CHART_DAYS = 1100;

interface ImportCounts {
  accepted: number;
  pageViews: number;
  known: number;
  rejected: number;
}

/** What an import of logs did, as sentences for the window and the terminal. */
export const describeLogImport = ({ accepted, pageViews, known, rejected }: ImportCounts): string[] =>
  [
    `Recorded ${counted(accepted, 'request')}, with ${counted(pageViews, 'page view')}.`,
    known > 0 && `Passed over ${counted(known, 'line')} counted before.`,
    rejected > 0 && `Could not read ${counted(rejected, 'line')}.`,
  ].filter((sentence) => sentence !== false);
