import { isMediaName } from '../../common/media';
import {
  hasField,
  unreadableRecord,
  type Fault,
  type FoundKey,
  type Rules,
} from '../keyspace/integrity/fault';
import type { Database } from '../redis/database';
import { detailsFormat } from './store';

export function mediaRules({ redis, keys }: Database) {
  const isOwn = ({ parts: [name = ''] }: FoundKey) => isMediaName(name);

  async function unreadableDetails(found: FoundKey): Promise<Fault[]> {
    const { key } = found;
    const json = isOwn(found) ? await redis.hget(key, 'details') : null;
    const reading = json === null ? undefined : detailsFormat.readJson(json);
    if (!reading?.problem) return [];
    return [
      unreadableRecord(reading, {
        key,
        message: `It belongs to ${keys.media(found.parts[0] ?? '')}.`,
        evidence: [hasField(key, 'details', json)],
        repair: { plan: 'Delete it. It is made again from the file.', writes: [['UNLINK', key]] },
      }),
    ];
  }
  return { keys: { media: { isOwn }, mediaForms: { isOwn, inspect: unreadableDetails } } } satisfies Rules;
}
