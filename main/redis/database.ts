import { Cluster, type Redis } from 'ioredis';
import { primariesOf } from './cluster';
import { connect, type Client } from './connect';
import { createKeys, type Keys } from './keys';
import type { ConnectionSettings } from './settings';

/** What every feature function takes first. */
export interface Database {
  redis: Client;
  keys: Keys;
  settings: ConnectionSettings;
  cluster: boolean;
  /** The primaries, for commands that concern one server: SCAN, INFO, DBSIZE. Throws while one is missing. */
  shards: () => Redis[];
  /** Registers work that must finish while the connection is still open. The latest runs first. */
  beforeClose: (finish: () => unknown) => void;
  close: () => Promise<void>;
}

/** Opens the given server, or with no settings the private one in the data folder. */
export async function openDatabase(settings?: ConnectionSettings): Promise<Database> {
  if (!settings) return openLocalDatabase();
  const redis = await connect(settings);
  const cluster = redis instanceof Cluster;
  const finishers: (() => unknown)[] = [];
  return {
    redis,
    keys: createKeys(cluster),
    settings,
    cluster,
    shards: () => (cluster ? primariesOf(redis) : [redis]),
    beforeClose: (finish) => finishers.unshift(finish),
    async close() {
      try {
        for (const finish of finishers.splice(0)) await finish();
      } finally {
        redis.disconnect();
      }
    },
  };
}

async function openLocalDatabase(): Promise<Database> {
  const { leaseLocalServer } = await import('./local/lease');
  const { settings, leave } = await leaseLocalServer();
  try {
    const database = await openDatabase(settings);
    database.beforeClose(leave);
    return database;
  } catch (error) {
    await leave();
    throw error;
  }
}

const originals = new WeakMap<Database, Database>();

/** A database with some parts replaced, which `perDatabase` still takes for the original. */
export function sharingState(database: Database, parts: Partial<Database>): Database {
  const variant = { ...database, ...parts };
  originals.set(variant, database);
  return variant;
}

/** State that lives as long as one connection, such as a cache: made on first use, never shared between two. */
export function perDatabase<State extends object>(create: (database: Database) => State) {
  const states = new WeakMap<Database, State>();
  return (given: Database): State => {
    const database = originals.get(given) ?? given;
    const state = states.get(database) ?? create(database);
    states.set(database, state);
    return state;
  };
}
