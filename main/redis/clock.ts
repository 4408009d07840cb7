// Whatever is decided by time for everyone goes by Redis's clock, since any one computer's may be wrong.
import { unlessRefused } from '../failures';
import { perDatabase, type Database } from './database';

const clocks = perDatabase(() => ({ lastSeen: 0 }));

/** Redis's time in epoch seconds. The documented ACL rules allow INFO and not TIME, so that is asked first. */
export async function redisNow(database: Database): Promise<number> {
  const info = await database.redis.info('server').catch(unlessRefused);
  const microseconds = /^server_time_usec:(\d+)/m.exec(info ?? '')?.[1];
  const now = microseconds
    ? Math.floor(Number(microseconds) / 1e6)
    : Number((await database.redis.time())[0]);
  clocks(database).lastSeen = now;
  return now;
}

/** Costs no command for a time that is already known to be past. */
export const hasPassed = async (database: Database, seconds: number) =>
  seconds <= clocks(database).lastSeen || seconds <= (await redisNow(database));
