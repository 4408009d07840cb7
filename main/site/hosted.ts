import { perDatabase, type Database } from '../redis/database';
import { readBaseUrl } from '../site-settings';
import type { Server, ServerOptions } from './server';

const MOST_LOG_LINES = 20;

/** The server that the window runs for a connection. It ends with that connection. */
export const hostedServer = perDatabase((database) => {
  let starting: Promise<Server | undefined> = Promise.resolve(undefined);
  let log: string[] = [];
  const write = (line: string) => (log = [...log, line].slice(-MOST_LOG_LINES));

  return {
    async start(options: Omit<ServerOptions, 'log'>): Promise<void> {
      const started = starting.then(async (running) => {
        const { startServer } = await import('./server');
        return running ?? startServer(database, { ...options, log: { write } });
      });
      starting = started.catch(() => undefined);
      await started;
    },
    async stop(): Promise<void> {
      const stopped = starting.then((running) => running?.close());
      starting = stopped.then(
        () => undefined,
        () => undefined,
      );
      await stopped;
    },
    async status() {
      const running = await starting;
      const events = log.map((line) => JSON.parse(line) as { time: number; level: string; msg: string });
      return { running: running ? { url: running.url, ...running.tally } : null, events };
    },
  };
});

/** What the window's short links start with. */
export const shownBaseUrl = async (database: Database) =>
  readBaseUrl(database, (await hostedServer(database).status()).running?.url);
