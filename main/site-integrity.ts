import { SETTING_NAMES } from '../common/site-settings';
import {
  hasField,
  isUuid,
  unreadableRecord,
  type Fault,
  type FoundKey,
  type Rules,
} from './keyspace/integrity/fault';
import type { Database } from './redis/database';
import { parseSettings } from './site-settings';

export function siteRules({ redis }: Database) {
  async function unreadableSettings({ key }: FoundKey): Promise<Fault[]> {
    const stored = await redis.hgetall(key);
    const reading = parseSettings(stored);
    if (!reading.problem) return [];
    const evidence = ['version', ...SETTING_NAMES].map((name) => hasField(key, name, stored[name] ?? null));
    return [unreadableRecord(reading, { key, evidence, message: 'Set it again under Site.' })];
  }
  return {
    keys: {
      siteSettings: { inspect: unreadableSettings },
      siteSecret: {},
      visitorSecret: {},
      countedBatches: { isOwn: ({ parts: [, writer = ''] }) => isUuid(writer) },
    },
  } satisfies Rules;
}
