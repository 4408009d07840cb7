import type { Database } from '../redis/database';
import { hostedServer } from '../site/hosted';
import { listFeeds } from './traffic-feeds';

/** Names what the window runs on a connection for other people and programs, all of which ends with it. */
export async function describeServices(database: Database): Promise<string[]> {
  const { running } = await hostedServer(database).status();
  const services = listFeeds(database).map((feed) =>
    feed.kind === 'syslog' ? `listening for syslog on ${feed.address}` : `following ${feed.files.join(', ')}`,
  );
  return running ? [`serving the site at ${running.url}`, ...services] : services;
}
