import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { toRubricError } from '../failures';
import { perDatabase, type Database } from '../redis/database';
import type { IngestInput } from '../traffic/files/ingest';
import type { SyslogOptions, SyslogStatus } from '../traffic/syslog/listener';
import { runJob } from './jobs';

/** Something that the window started and that goes on counting, whichever screen is open. */
export type FeedState = { site: string } & (
  | ({ kind: 'syslog'; address: string } & SyslogStatus)
  | { kind: 'follow'; files: string[]; message: string; failed: boolean }
);

interface Feed {
  state: () => FeedState;
  stop: () => Promise<void>;
}

const feedsOf = perDatabase(() => new Map<string, Feed>());

export const listFeeds = (database: Database) =>
  [...feedsOf(database)].map(([id, feed]) => ({ id, ...feed.state() }));

export async function stopFeed(database: Database, id: string): Promise<void> {
  const feed = feedsOf(database).get(id);
  feedsOf(database).delete(id);
  await feed?.stop();
}

export async function startSyslogFeed(database: Database, options: SyslogOptions & { host: string }) {
  const { startSyslogListener } = await import('../traffic/syslog/listener');
  const { port, status, close } = await startSyslogListener(database, options);
  const address = `${options.host.includes(':') ? `[${options.host}]` : options.host}:${port}`;
  feedsOf(database).set(randomUUID(), {
    state: () => ({ kind: 'syslog', site: options.site, address, ...status() }),
    stop: close,
  });
}

/** Resolves once the files have proved to be logs. A later failure stays in the feed's state. */
export async function startFollowFeed(database: Database, input: IngestInput): Promise<void> {
  const cancel = new AbortController();
  const updates = runJob(database, ['traffic', 'ingestLogs'], { ...input, follow: true }, cancel.signal);
  const first = await updates.next();
  if (first.done) return;

  let status = { message: first.value.message, failed: false };
  const ended = (async () => {
    for await (const { message } of updates) status = { message, failed: false };
  })().catch((thrown: unknown) => {
    status = { message: toRubricError(thrown).message, failed: true };
  });
  const stop = () => {
    cancel.abort();
    return ended;
  };
  database.beforeClose(stop);
  const files = input.files.map((file) => path.basename(file));
  feedsOf(database).set(randomUUID(), {
    state: () => ({ kind: 'follow', site: input.site, files, ...status }),
    stop,
  });
}
