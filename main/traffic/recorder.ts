import { utcDay } from '../../common/days';
import { startCounter, type CounterOptions } from '../redis/counter';
import type { Database } from '../redis/database';
import { repeat } from '../repeat';
import { minuteOfDay } from '../visits/days';
import { startTidying } from '../visits/tidy';
import { describeRequest, type DescribedRequest, type Request } from './request';
import { readSite, registerSite, siteCollection, type Site } from './sites';
import { createTally } from './tally';
import { SECONDS, windowOfDay } from './windows';

/** Changed settings reach a running recorder within about this time. */
const SETTINGS_REFRESH_MS = 2000;

/** Counts one site's requests as they happen: in memory at once, and in Redis with the next batch. */
export interface Recorder {
  /**
   * Returns false if Redis has been away for so long that the buffer is full. A request that came through a proxy is
   * left out while a syslog listener counts the site, since the proxy sends it there.
   */
  record: (request: Request | DescribedRequest, options?: { isProxied: boolean }) => boolean;
  site: () => Site;
  /** Lists the site and takes up its settings now, which otherwise happens every few seconds. */
  refresh: () => Promise<void>;
  /** How many distinct counts wait in memory. */
  backlog: () => number;
  flush: () => Promise<void>;
  /** Writes what is left. Closing the database does this too. */
  close: () => Promise<void>;
}

export async function startRecorder(
  database: Database,
  name: string,
  options?: CounterOptions,
): Promise<Recorder> {
  const { keys } = database;
  let site = await readSite(database, name);
  let tally = createTally(keys, site);
  /** The first request lists the site, so a recorder that never gets going leaves none behind. */
  let listing: Promise<void> | undefined;
  const counter = startCounter(database, options);
  const tidying = startTidying(database, () => siteCollection(keys, site), counter.flush);

  async function refresh() {
    // The counter reports an outage. Until it is over, the last settings hold.
    const fresh = await registerSite(database, site.name).catch(() => site);
    if (fresh.unreadable || JSON.stringify(fresh) === JSON.stringify(site)) return;
    site = fresh;
    tally = createTally(keys, site);
  }
  const refreshing = repeat(refresh, () => SETTINGS_REFRESH_MS);
  database.beforeClose(refreshing.stop);

  function describeDay(start: number) {
    const day = utcDay(1000 * start);
    const liveKey = keys.trafficLive(site.name, windowOfDay(day).stamp);
    return { start, day, liveKey, limits: { expiry: siteCollection(keys, site).expiry } };
  }
  let today = describeDay(0);

  return {
    record(request, { isProxied } = { isProxied: false }) {
      listing ??= refresh();
      const start = request.time - (request.time % SECONDS.day);
      if (start !== today.start) today = describeDay(start);
      tidying.noteWrite(today.day);
      return counter.count(isProxied ? 'proxied' : 'direct', (increments) => {
        if (isProxied) increments.forbid(keys.trafficListener(site.name));
        tally(increments, 'kind' in request ? request : describeRequest(request));
        // A log of the same minute is not imported unasked.
        increments.setFlag(today.liveKey, minuteOfDay(request.time), today.limits);
      });
    },
    site: () => site,
    refresh,
    backlog: counter.backlog,
    flush: counter.flush,
    async close() {
      await Promise.all([listing, refreshing.stop(), tidying.stop(), counter.close()]);
    },
  };
}
