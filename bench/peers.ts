import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const FOLDER = path.resolve('.cache/peers');

/** The part of `@duckdb/node-api` that is used. */
interface DuckDb {
  DuckDBInstance: {
    create: () => Promise<{
      connect: () => Promise<{ runAndReadAll: (sql: string) => Promise<{ getRows: () => unknown[][] }> }>;
      closeSync: () => void;
    }>;
  };
}

/** Only the benchmark needs the libraries that it compares with, so it installs them itself. */
export function loadPeer(name: string): unknown {
  if (!existsSync(path.join(FOLDER, 'node_modules', name)))
    execFileSync('npm', ['install', '--prefix', FOLDER, '--no-audit', '--no-fund', name], {
      stdio: 'ignore',
    });
  return createRequire(path.join(FOLDER, 'index.js'))(name);
}

/** A database in memory. */
export async function openDuckDb() {
  const { DuckDBInstance } = loadPeer('@duckdb/node-api') as DuckDb;
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  return {
    query: async (sql: string) => (await connection.runAndReadAll(sql)).getRows(),
    close: () => instance.closeSync(),
  };
}
