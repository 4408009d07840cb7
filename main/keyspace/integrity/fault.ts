import type { Guard, Step } from '../guarded-write';

/** The gravest first. */
export const FINDING_KINDS = [
  'wrong-type',
  'missing-content',
  'orphan-content',
  'weak-password',
  'legacy-layout',
  'index-mismatch',
  'dangling-id',
  'dangling-code',
  'comment-count',
  'orphan-statistics',
  'missing-expiry',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** What an inspection suspects. It becomes a finding only if its evidence still holds when read again. */
export interface Fault {
  kind: FindingKind;
  key: string;
  message: string;
  /** The replies that prove the fault. A repair is made in one atomic step with a last look at them. */
  evidence: Guard[];
  /** Left out where only a person can decide. */
  repair?: {
    /** What it will do, for people. */
    plan: string;
    writes: Step[];
    /** Writes to another slot. If a crash comes before them, the next check finds what is left. */
    afterwards?: Step[];
    /** The article that changes, of which mirrors must hear. */
    article?: string;
  };
}

export const isAbsent = (key: string): Guard => [['EXISTS', key], 0];
export const hasType = (key: string, type: string): Guard => [['TYPE', key], type];

/** Moves a key out of the way whole. The new name keeps its hash tag, and so its slot, and is no declared key. */
export const setAside = (key: string): Fault['repair'] => ({
  plan: `Rename it to set_aside:${key}:<time>, with all that it holds.`,
  writes: [['RENAMENX', key, `set_aside:${key}:${Date.now()}`]],
});
