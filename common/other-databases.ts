import { counted } from './counted';

/** A server's numbered databases that hold keys, apart from the one that is open. */
export type OtherDatabases = { database: number; keys: number }[];

/** Empty if there are none. */
export function describeOtherDatabases(others: OtherDatabases): string {
  const list = others.map(({ database, keys }) => `${counted(keys, 'key')} in database ${database}`);
  return list.length > 0 ? `Not included: ${list.join(', ')}.` : '';
}
