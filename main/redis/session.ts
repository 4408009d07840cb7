import { setTimeout as sleep } from 'node:timers/promises';
import { RubricError } from '../../common/errors';
import { toRubricError } from '../failures';
import type { Database } from './database';

export type SessionState = { status: 'connecting' | 'online' } | { status: 'offline'; reason: string };

/** A connection that is wanted, whether or not the server is there. */
export interface Session {
  state: () => SessionState;
  /** Throws `offline` unless the server is answering. */
  database: () => Database;
  /** Resolves when the first attempt to connect has succeeded or failed. */
  attempted: Promise<void>;
  close: () => Promise<void>;
}

const RETRY_MS = 1000;
/** A refused sign-in is tried ever more rarely, since a host may ban whoever fails often. */
const refusalDelay = (refusals: number) => Math.min(RETRY_MS * 5 ** refusals, 600_000);
const LOST = 'The connection to Redis was lost.';

/** Keeps trying to open a database, and says whenever it comes or goes. */
export function startSession(
  open: () => Promise<Database>,
  onChange: (state: SessionState) => void,
): Session {
  let state: SessionState = { status: 'connecting' };
  let database: Database | undefined;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;
  let refusals = 0;

  function enter(next: SessionState) {
    if (closed || JSON.stringify(next) === JSON.stringify(state)) return;
    state = next;
    onChange(state);
  }

  async function attempt() {
    try {
      database = await open();
      database.redis.on('ready', () => enter({ status: 'online' }));
      database.redis.on(
        'close',
        () => state.status === 'online' && enter({ status: 'offline', reason: LOST }),
      );
      // While reconnecting, what the user must put right is worth more than the news of the loss.
      database.redis.on('error', (thrown) => {
        const { code, message } = toRubricError(thrown);
        if (state.status === 'offline' && code !== 'offline' && code !== 'internal')
          enter({ status: 'offline', reason: message });
      });
      enter({ status: 'online' });
    } catch (thrown) {
      const { code, message } = toRubricError(thrown);
      enter({ status: 'offline', reason: message });
      const delay = code === 'offline' ? RETRY_MS : refusalDelay(++refusals);
      if (!closed) retry = setTimeout(() => void (attempting = attempt()), delay);
    }
  }
  let attempting = attempt();

  return {
    state: () => state,
    attempted: attempting,
    database() {
      if (database && state.status === 'online') return database;
      throw new RubricError(
        'offline',
        state.status === 'offline' ? state.reason : 'Still connecting to Redis.',
      );
    },
    async close() {
      closed = true;
      clearTimeout(retry);
      const closing = attempting.then(() => database?.close());
      // An attempt at a silent address must not hold up a switch to another connection.
      await (database ? closing : Promise.race([closing.catch(() => undefined), sleep(RETRY_MS)]));
    },
  };
}
