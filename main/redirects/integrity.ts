import {
  hasField,
  unreadableRecord,
  type Fault,
  type FoundKey,
  type Rules,
} from '../keyspace/integrity/fault';
import type { Database } from '../redis/database';
import { scanHash } from '../redis/scan';
import { redirectFormat } from './store';

export function redirectRules(database: Database) {
  async function unreadableRedirects({ key }: FoundKey): Promise<Fault[]> {
    const faults: Fault[] = [];
    for await (const page of scanHash(database, key))
      for (const [from, json] of page) {
        const reading = redirectFormat.readJson(json);
        const message = `It starts at ${from}. Add it again under Redirects.`;
        if (reading.problem)
          faults.push(unreadableRecord(reading, { key, message, evidence: [hasField(key, from, json)] }));
      }
    return faults;
  }
  return {
    keys: { articleRedirects: { inspect: unreadableRedirects }, articleImportedFiles: {} },
  } satisfies Rules;
}
