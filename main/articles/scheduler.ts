import { KINDS, type ArticleFields } from '../../common/article';
import { redisNow } from '../redis/clock';
import type { Database } from '../redis/database';
import { repeat } from '../repeat';
import { changeArticles } from './change-articles';
import { indexKey } from './shelves';

const TICK_MS = 1000;
const MOST_PER_TICK = 500;
/** How long a server's sign of life lasts after it stops. */
const PRESENCE_SECONDS = 10;

/** Publishes what is due. Any number of processes may: each write compares first, so one of them wins. */
export async function publishDue(database: Database): Promise<number> {
  const now = await redisNow(database);
  const due = await Promise.all(
    KINDS.map((kind) =>
      database.redis.zrangebyscore(
        indexKey(database.keys, { kind, status: 'scheduled' }, 'date'),
        '-inf',
        now,
        'LIMIT',
        0,
        MOST_PER_TICK,
      ),
    ),
  );
  const publish = (fields: ArticleFields): ArticleFields =>
    fields.status === 'scheduled' && fields.date <= now ? { ...fields, status: 'published' } : fields;
  return changeArticles(database, due.flat(), publish);
}

/**
 * Publishes scheduled articles until the database closes. A process that stays up, unlike a window, says so with
 * `unattended`, so that windows can tell their editors that posts will go live without them.
 */
export function startScheduler(database: Database, { unattended = false } = {}): () => Promise<void> {
  const { stop, wake } = repeat(
    async () => {
      if (database.settings.readOnly) return;
      await publishDue(database);
      if (unattended) await database.redis.set(database.keys.articleScheduler(), '1', 'EX', PRESENCE_SECONDS);
    },
    () => TICK_MS,
  );
  void wake();
  database.beforeClose(stop);
  return stop;
}

export const hasUnattendedScheduler = async ({ redis, keys }: Database) =>
  (await redis.exists(keys.articleScheduler())) === 1;
