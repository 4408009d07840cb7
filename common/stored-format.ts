import type { z } from 'zod';
import { RubricError } from './errors';

type StoredRecord = Record<string, unknown>;

export interface Unreadable {
  value?: undefined;
  /** A record from a newer Rubric is sound, and must never be rewritten or repaired. */
  problem: 'damaged' | 'newer';
  /** What is wrong, as a sentence that starts with the format's name. */
  message: string;
}
export type Reading<Value> = { value: Value; problem?: undefined } | Unreadable;

interface FormatDefinition<Value> {
  /** What one record is called at the start of a sentence, such as "The comment". */
  name: string;
  /** The shape of the newest version. */
  schema: z.ZodType<Value>;
  /** The first step turns version 1 into version 2, and so on. Steps are only ever added. */
  upgrades?: readonly ((record: StoredRecord) => StoredRecord)[];
  /** The field that holds the version. A record without it is at version 1, as other programs write them. */
  versionField?: string;
}

/** The one reader and writer of a stored format. Reading checks a record, upgrades it, and never throws. */
export function defineFormat<Value extends object>(definition: FormatDefinition<Value>) {
  const { name, schema, upgrades = [], versionField = 'version' } = definition;
  const version = upgrades.length + 1;
  const damaged = (reason: string): Unreadable => ({
    problem: 'damaged',
    message: `${name} is damaged: ${reason}.`,
  });

  function read(stored: unknown): Reading<Value> {
    if (typeof stored !== 'object' || stored === null || Array.isArray(stored))
      return damaged('it is not a record');
    let record = stored as StoredRecord;
    const storedVersion = Number(record[versionField] ?? 1);
    if (!Number.isInteger(storedVersion) || storedVersion < 1) return damaged('its version is not a number');
    if (storedVersion > version)
      return { problem: 'newer', message: `${name} was written by a newer Rubric. Upgrade to open it.` };
    try {
      for (const upgrade of upgrades.slice(storedVersion - 1)) record = upgrade(record);
    } catch {
      return damaged(`it does not have the shape of version ${storedVersion}`);
    }
    const { data, error } = schema.safeParse(record);
    if (!error) return { value: data };
    return damaged(`its ${error.issues[0]?.path.join('.') || 'content'} is missing or not valid`);
  }

  function readJson(text: string): Reading<Value> {
    try {
      return read(JSON.parse(text));
    } catch {
      return damaged('it is not JSON');
    }
  }

  /** The record to store: the value with its version. */
  const write = (value: Value): Value & StoredRecord => ({ ...value, [versionField]: version });

  return { version, read, readJson, write };
}

export type StoredFormat<Value extends object> = ReturnType<typeof defineFormat<Value>>;

/** For a caller that cannot go on without the record. `where` names it, as a key or a file does. */
export function valueOrThrow<Value>(reading: Reading<Value>, where: string): Value {
  if (reading.problem) throw new RubricError('refused', `${reading.message} (${where})`);
  return reading.value;
}
