import { toRubricError } from '../failures';
import { openDatabase, type Database } from './database';

const CHANNEL = '__redis__:invalidate';
/** While the watch is in use, Redis is asked this often to confirm that it has told of all changes. */
const CONFIRM_MS = 25;
const RETRY_MS = { offline: 1000, refused: 600_000 };

/**
 * Hears of every change to keys with these prefixes, whoever makes it, by Redis's client tracking. `onChange` gets
 * nothing when a whole database is emptied. A cluster is not watched, nor a server whose ACL forbids it, and then
 * nothing is ever confirmed.
 */
export function watchKeys(database: Database, prefixes: string[], onChange: (keys?: Buffer[]) => void) {
  let watch: { connection: Database; since: number; confirmedAt: number; isAsking: boolean } | undefined;
  let startAt = database.cluster ? Infinity : 0;
  let starting: Promise<void> | undefined;

  function stop() {
    void watch?.connection.close();
    watch = undefined;
  }

  async function start() {
    startAt = Infinity;
    let connection: Database | undefined;
    try {
      // It writes nothing, but the guard of a read-only connection does not know these commands.
      connection = await openDatabase({ ...database.settings, readOnly: false });
      const { redis } = connection;
      const id = String(await redis.call('client', 'id'));
      await redis.call(
        'client',
        'tracking',
        'on',
        'redirect',
        id,
        'bcast',
        ...prefixes.flatMap((prefix) => ['prefix', prefix]),
      );
      // Unlike other messages, this one is a list.
      redis.on('messageBuffer', (_: Buffer, keys: Buffer[] | null) => onChange(keys ?? undefined));
      await redis.subscribe(CHANNEL);
      const started = (watch = { connection, since: performance.now(), confirmedAt: 0, isAsking: false });
      redis.once('close', () => watch === started && stop());
      startAt = performance.now() + RETRY_MS.offline;
    } catch (thrown) {
      await connection?.close();
      startAt =
        performance.now() + RETRY_MS[toRubricError(thrown).code === 'offline' ? 'offline' : 'refused'];
    }
  }
  // After a failover the watch could be left with a server that is no longer the primary.
  database.redis.on('close', stop);

  return {
    /** Up to when `onChange` has told of every change since `readAt`. Both are times of `performance.now()`. */
    confirmedUpTo(readAt: number, now: number): number {
      const current = watch;
      if (!current && now > startAt) starting = start();
      if (!current || readAt < current.since) return readAt;
      if (!current.isAsking && now - current.confirmedAt > CONFIRM_MS) {
        current.isAsking = true;
        // The answer comes after all messages about earlier changes.
        const confirm = () => Object.assign(current, { confirmedAt: now, isAsking: false });
        current.connection.redis.ping().then(confirm, () => undefined);
      }
      return Math.max(readAt, current.confirmedAt);
    },
    async close(): Promise<void> {
      database.redis.off('close', stop);
      await starting;
      startAt = Infinity;
      stop();
    },
  };
}
