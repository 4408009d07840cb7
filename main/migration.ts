import type { Database } from './redis/database';
import type { Task } from './task';

/**
 * Brings many keys from a released format to the present one, on a live site. Readers understand both formats, so
 * nothing waits for a migration.
 */
export interface Migration {
  /** What it converts, such as "the likes of 0.1.0". */
  name: string;
  /**
   * Quick, and told by the data itself and by no record of past runs: a restored backup or a window of an older
   * release can bring old data back, and a database that is not Rubric's must not be written to.
   */
  isPending: (database: Database) => Promise<boolean>;
  /** Goes in atomic steps, so that it can be killed and begun again, or run on two computers at once. */
  run: (database: Database, task: Task) => Promise<void>;
}
