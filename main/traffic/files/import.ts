import type { Day } from '../../../common/days';
import type { Database } from '../../redis/database';
import type { Site } from '../sites';
import type { Tally } from '../tally';
import type { Summary } from './summary';

/** What to do with lines that may be counted already, instead of stopping. */
export type Overlap = 'skip' | 'count';

/** What all the files of one import share. */
export interface Import {
  database: Database;
  site: Site;
  logFormat: string;
  tally: Tally;
  overlap?: Overlap;
  summary: Summary;
  /** The UTC days whose blocks are yet to be joined. */
  writtenDays: Set<Day>;
}
