import { unreadableRecord, type Fault } from '../keyspace/integrity/fault';
import type { Database } from '../redis/database';
import { decodeBlock } from './blocks';
import { blocksAmong, readBlocks } from './days';

/** The blocks of a day's hash that a report would leave out. */
export async function unreadableBlocks(database: Database, key: string): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const name of blocksAmong(await database.redis.hkeys(key))) {
    for (const { field, bytes } of (await readBlocks(database, key, [name])) ?? []) {
      const reading = decodeBlock(field, bytes);
      const message = `Restore this key from a backup, or delete its field ${field}.`;
      if (reading.problem)
        faults.push(unreadableRecord(reading, { key, message, evidence: [[['HEXISTS', key, field], 1]] }));
    }
  }
  return faults;
}
