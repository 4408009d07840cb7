// A scan or a check takes seconds, so the window keeps its result for as long as the connection lasts.
import { RubricError } from '../../common/errors';
import { perDatabase, type Database } from '../redis/database';
import type { Selection } from './browser/select-keys';
import type { CheckReport } from './integrity/check';
import { maskSchema } from './masking';
import { maskReport, reportAsMarkdown } from './report';
import { schemaAsMarkdown } from './schema/markdown';
import type { Schema } from './schema/pattern';
import { readHealth } from './server';

export const latest = perDatabase(
  (): { schema?: Schema; scan?: AbortController; check?: CheckReport } => ({}),
);

/** Stops the scan that is running, and gives the signal for the next. */
export function beginScan(database: Database): AbortSignal {
  const state = latest(database);
  state.scan?.abort();
  state.scan = new AbortController();
  return state.scan.signal;
}

/** A pattern that is opened from the schema selects the keys that were counted under it, and not its neighbours'. */
export function inSchema(database: Database, selection: Selection): Selection {
  const alike = latest(database).schema?.patterns.filter(({ type }) => type === selection.type);
  return { ...selection, beside: alike?.map(({ pattern }) => pattern) };
}

/** A repair covers only the findings of the latest check, which are the ones that the user has seen. */
export const shownFindings = (database: Database) =>
  latest(database).check?.findings.filter(({ repaired }) => !repaired) ?? [];

export function exportSchema(database: Database, format: 'md' | 'json'): string {
  const { schema } = latest(database);
  if (!schema) throw new RubricError('not-found', 'Scan the keyspace first.');
  const masked = maskSchema(schema);
  return `${format === 'md' ? schemaAsMarkdown(masked) : JSON.stringify(masked, undefined, 2)}\n`;
}

export async function exportReport(database: Database): Promise<string> {
  const { schema, check } = latest(database);
  return `${reportAsMarkdown(maskReport({ health: await readHealth(database), schema, check }))}\n`;
}
