import { startCounter, type CounterOptions } from '../redis/counter';
import type { Database } from '../redis/database';
import { kindOfRequest, pathOf, type Request } from './request';
import { registerSite, type Site } from './sites';
import { createTally } from './tally';

/** Changed settings reach a running recorder within about this time. */
const SETTINGS_REFRESH_MS = 2000;

/** Counts one site's requests as they happen: in memory at once, in Redis within a tenth of a second. */
export interface Recorder {
  /** Returns whether the request was a page view. */
  record: (request: Request) => boolean;
  site: () => Site;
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
  let site = await registerSite(database, name);
  let tally = createTally(database.keys, site);
  let dropped = 0;
  const counter = startCounter(database, options);

  async function refresh() {
    // The counter reports an outage. Until it is over, the last settings hold.
    const fresh = await registerSite(database, name).catch(() => site);
    if (JSON.stringify(fresh) !== JSON.stringify(site))
      [site, tally] = [fresh, createTally(database.keys, fresh)];
  }
  const timer = setInterval(() => void refresh(), SETTINGS_REFRESH_MS).unref();
  database.beforeClose(() => clearInterval(timer));

  return {
    record(request) {
      let kind;
      if (!counter.count(name, (increments) => (kind = tally(increments, request)))) {
        dropped++;
        kind = kindOfRequest(request, pathOf(request.target));
      }
      return kind === 'view';
    },
    site: () => site,
    backlog() {
      let size = Infinity;
      counter.count(name, (increments) => (size = increments.size));
      return size;
    },
    dropped: () => dropped,
    flush: counter.flush,
    close() {
      clearInterval(timer);
      return counter.close();
    },
  };
}
