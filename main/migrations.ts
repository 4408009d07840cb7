import { forgetOldVisitors } from './articles/engagement/visitor-digest';
import { prepareStoredPictures } from './media/servable';
import type { Database } from './redis/database';
import { repeat } from './repeat';
import { createTask, type Task } from './task';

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

/** In the order in which they run. New ones go at the end. */
const MIGRATIONS: Migration[] = [forgetOldVisitors, prepareStoredPictures];

const CHECK_INTERVAL_MS = 60_000;

/** Runs the migrations that are pending, and returns their names. A read-only connection runs none. */
export async function migrate(database: Database, task: Task): Promise<string[]> {
  const done: string[] = [];
  if (database.settings.readOnly) return done;
  for (const migration of MIGRATIONS) {
    if (!(await migration.isPending(database))) continue;
    await migration.run(database, task);
    done.push(migration.name);
  }
  return done;
}

/** Migrates in the background, now and whenever old data turns up, until the database is closed. */
export function startMigrations(database: Database): void {
  const migrating = repeat(
    async (signal) => {
      await migrate(
        database,
        createTask(signal, () => undefined),
      );
    },
    () => CHECK_INTERVAL_MS,
  );
  database.beforeClose(migrating.stop);
  void migrating.wake();
}
