// What a scan finds.
import type { OtherDatabases } from '../../../common/other-databases';
import type { SizedKey } from './tally';

export interface Fields {
  /** How many hashes were read. If fewer than the pattern has, the shares are estimates. */
  sampled: number;
  /** The commonest fields, each with the number of those hashes that have it. */
  common: { name: string; count: number }[];
  /** Whether there are more names than are listed, as where the fields are ids. */
  more: boolean;
}

export interface Pattern {
  pattern: string;
  type: string;
  count: number;
  /** `null` where the server withholds MEMORY. */
  bytes: number | null;
  /** How many of the keys have an expiry. */
  expiring: number;
  /** The memory of the keys that have none, which is never freed by itself. */
  lastingBytes: number | null;
  largest: SizedKey[];
  /** Only Rubric's own patterns have one. */
  description?: string;
  fields?: Fields;
  /** The patterns to which this one's values lead. */
  pointsAt: string[];
}

export interface Schema {
  version: 1;
  /** Epoch seconds. */
  scannedAt: number;
  /** The keys that were scanned. */
  keys: number;
  /** The keys that the server had when the scan began. */
  serverKeys: number;
  otherDatabases: OtherDatabases;
  complete: boolean;
  bytes: number | null;
  /** The costliest first. */
  patterns: Pattern[];
}
