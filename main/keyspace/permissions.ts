import { unlessRefused } from '../failures';
import type { Database } from '../redis/database';

/** The user may run the command, but its ACL rules leave out this key. SCAN shows such keys all the same. */
export const isKeyWithheld = (thrown: unknown) => /^NOPERM .* access /.test((thrown as Error).message);

const NO_KEY = 'rubric:no-such-key';

/** Whether the server has a reading command and lets this user run it. */
async function offers({ redis }: Database, command: string, ...args: (string | number)[]): Promise<boolean> {
  const reply = redis.call(command, args).catch((thrown: unknown) => {
    if (!isKeyWithheld(thrown)) throw thrown;
  });
  return (await reply.then(() => true, unlessRefused)) ?? false;
}

export const tellsMemory = (database: Database) => offers(database, 'memory', 'USAGE', NO_KEY);

/** Redis 6.2 tells only the time that is left. */
export const tellsExpiryTime = (database: Database) => offers(database, 'pexpiretime', NO_KEY);

/** From Redis 7.4 and Valkey 9. */
export const hasFieldExpiry = (database: Database) =>
  offers(database, 'hpexpiretime', NO_KEY, 'FIELDS', 1, '');
