import { startCounter, type CounterOptions } from '../redis/counter';
import type { Database } from '../redis/database';
import { createHistory } from './history';
import type { Request } from './request';
import { readSite, registerSite, type Site } from './sites';
import { createTally } from './tally';

/** Changed settings reach a running recorder within about this time. */
const SETTINGS_REFRESH_MS = 2000;

/** Counts one site's requests as they happen: in memory at once, and in Redis with the next batch. */
export interface Recorder {
  record: (request: Request) => void;
  site: () => Site;
  /** Lists the site and takes up its settings now, which otherwise happens every few seconds. */
  refresh: () => Promise<void>;
  /** How many distinct counts wait in memory. */
  backlog: () => number;
  /** The requests left out because Redis was away for so long that the buffer filled. */
  dropped: () => number;
  flush: () => Promise<void>;
  /** Writes what is left. Closing the database does this too. */
  close: () => Promise<void>;
}

export async function startRecorder(
  database: Database,
  name: string,
  options?: CounterOptions,
): Promise<Recorder> {
  let site = await readSite(database, name);
  let tally = createTally(database.keys, site);
  let history = createHistory(database, site);
  let dropped = 0;
  /** The first request lists the site, so a recorder that never gets going leaves none behind. */
  let listing: Promise<void> | undefined;
  const counter = startCounter(database, options);

  async function refresh() {
    // The counter reports an outage. Until it is over, the last settings hold.
    const fresh = await registerSite(database, name).catch(() => site);
    if (JSON.stringify(fresh) !== JSON.stringify(site))
      [site, tally, history] = [fresh, createTally(database.keys, fresh), createHistory(database, fresh)];
  }
  const timer = setInterval(() => void refresh(), SETTINGS_REFRESH_MS).unref();
  database.beforeClose(() => clearInterval(timer));

  return {
    record(request) {
      listing ??= refresh();
      const counted = counter.count(name, (increments) => {
        tally(increments, request);
        history.noteLive(increments, request.time);
      });
      if (!counted) dropped++;
    },
    site: () => site,
    refresh,
    backlog() {
      let size = Infinity;
      counter.count(name, (increments) => (size = increments.size));
      return size;
    },
    dropped: () => dropped,
    flush: counter.flush,
    async close() {
      clearInterval(timer);
      await Promise.all([listing, counter.close()]);
    },
  };
}
