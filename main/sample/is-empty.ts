import type { Database } from '../redis/database';
import { countKeys } from '../redis/scan';

/** Whether the database holds nothing but what a running server and the site's settings leave in it. */
export async function isEmpty(database: Database): Promise<boolean> {
  const { redis, keys } = database;
  const housekeeping = [
    keys.articleScheduler(),
    keys.siteSettings(),
    keys.siteSecret(),
    keys.visitorSecret(),
  ];
  const [total, ...present] = await Promise.all([
    countKeys(database),
    ...housekeeping.map((key) => redis.exists(key)),
  ]);
  return total <= present.filter(Boolean).length;
}
