import { toRubricError } from '../failures';
import type { Database } from '../redis/database';
import { unlessSilent } from '../redis/silence';

const PATIENCE_MS = 750;

/** Asks the server while there is one, and the local copy when there is none, or it goes away or falls silent. */
export const asking =
  (connected: () => Database | undefined) =>
  async <Answer>(
    remote: (database: Database) => Promise<Answer>,
    local: () => Promise<Answer>,
  ): Promise<Answer> => {
    const database = connected();
    try {
      if (database) return await unlessSilent(database, PATIENCE_MS, () => remote(database));
    } catch (thrown) {
      if (toRubricError(thrown).code !== 'offline') throw thrown;
    }
    return local();
  };
