import type { SavedConnections, WindowEvent } from '../api/context';
import { startScheduler } from '../articles/scheduler';
import { startMigrations } from '../migrations';
import { openWorkspace } from '../offline/workspace';
import { openDatabase } from '../redis/database';
import { startSession } from '../redis/session';
import { serverIdentity } from '../redis/settings';

/** An import changes hundreds of articles a second; the window hears of them this often. */
const EVENT_INTERVAL_MS = 250;
const LAST_SYNC_MS = 2000;

/** All that lives as long as one connection is the chosen one. */
export function activateConnection(
  dataFolder: string,
  connections: SavedConnections,
  tell: (event: WindowEvent) => void,
) {
  const settings = connections.settingsOf(connections.chosen().id);

  let announcing: NodeJS.Timeout | undefined;
  function onChange() {
    announcing ??= setTimeout(() => {
      announcing = undefined;
      tell({ type: 'articles' });
    }, EVENT_INTERVAL_MS);
  }

  async function open() {
    const database = await openDatabase(settings);
    startScheduler(database);
    startMigrations(database);
    return database;
  }
  const session = startSession(open, () => tell({ type: 'connection' }));
  const database = () => (session.state().status === 'online' ? session.database() : undefined);
  const workspace = openWorkspace({
    dataFolder,
    server: settings ? serverIdentity(settings) : 'local',
    database,
    onChange,
  });

  return {
    session,
    workspace,
    readImage: async (name: string) => (await workspace).images.fetch(database(), name),
    async close() {
      const desk = await workspace;
      await Promise.race([desk.sync.send(), new Promise((resolve) => setTimeout(resolve, LAST_SYNC_MS))]);
      // Together, because closing the session is what ends a sync that waits for a silent server.
      await Promise.all([desk.close(), session.close()]);
    },
  };
}
