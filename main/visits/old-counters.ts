import type { Scored } from '../redis/scores';
import { siteOfHost } from '../visitors/referrer';
import type { Totals } from './blocks';

const FIELDS = ['kind', 'status', 'country', 'browser', 'device'] as const;

/** Release 0.1.0 kept a hash of counters such as `country:DE`, and a sorted set of referring hosts. */
export function fieldsFromCounters(counters: Record<string, string>, referrers: Scored[]): Totals['fields'] {
  const fields: Totals['fields'] = {
    referrer: referrers.map(({ member, score }) => [member, score]),
    source: referrers.map(({ member, score }) => [siteOfHost(member), score]),
  };
  for (const field of FIELDS) {
    fields[field] = Object.entries(counters)
      .filter(([name]) => name.startsWith(`${field}:`))
      .map(([name, count]) => [name.slice(field.length + 1), Number(count) || 0]);
  }
  return fields;
}
