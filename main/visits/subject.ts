import type { VisitFilter } from '../../common/visits';
import type { Keys } from '../redis/keys';
import type { Totals } from './blocks';
import type { CountQuery, Share } from './count';
import type { Collection } from './days';
import type { Steps } from './steps';
import type { LoadedDay } from './store';

/** Figures of one step that are kept outside the blocks: by release 0.1.0, or by another program. */
export interface OutsideTotals {
  step: number;
  totals: Totals;
  /** They are those of the report's filter already. */
  isFiltered?: boolean;
}

/** Estimates, from HyperLogLogs. Their days are those of the zone in which they were recorded. */
export interface Visitors {
  /** Missing where the period is too long. */
  total?: number;
  before?: number;
  steps: number[];
}

export interface Question {
  steps: Steps;
  days: LoadedDay[];
  timeZone: string;
  filter: VisitFilter;
  series: string[];
  limit: number;
}

/** The steps as they are drawn, with the visits of each. They are hours where the question's steps are single days. */
export interface Chart extends Steps {
  visits: number[];
}

/** What a report needs to know of a site, or of the links, besides their blocks. */
export interface Subject {
  /** Tells it from others in caches. */
  name: string;
  timeZone: string;
  mostDays: number;
  collection: (keys: Keys) => Collection;
  rename?: CountQuery['rename'];
  readOutsideTotals: (question: Question) => Promise<OutsideTotals[]>;
  /** Nothing if the filter allows no estimate. */
  readVisitors: (question: Question, chart: Chart) => Promise<Visitors | undefined>;
  /** Rankings that only keys outside the blocks can give. */
  readRankings?: (
    question: Question,
    hasOutsideTotals: boolean,
  ) => Promise<{ pages?: Share[]; missing?: Share[] }>;
}
