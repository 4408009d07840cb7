// The entry of the thread that answers the window's reports for one connection, and holds their blocks.
import { parentPort, workerData } from 'node:worker_threads';
import { toRubricError } from '../failures';
import { openDatabase, type Database } from '../redis/database';
import type { ConnectionSettings } from '../redis/settings';
import { dashboardFrom, sitesFrom } from '../visits/dashboard';
import { openDiskCache } from '../visits/disk-cache';
import { performanceFrom } from '../visits/performance';
import { createMemories, type VisitStore } from '../visits/store';
import type { ReportReply, ReportRequest } from './reports';

const disk = await openDiskCache(workerData as string);
const memoryOf = createMemories();
let connection: { name: string; opening: Promise<Database> } | undefined;

function connect(settings: ConnectionSettings): Promise<Database> {
  // A tunnel or the local server can come back at another address.
  const name = JSON.stringify(settings);
  if (connection?.name !== name) {
    void disconnect();
    const opening = openDatabase(settings);
    opening.catch(() => (connection = undefined));
    connection = { name, opening };
  }
  return connection.opening;
}

const disconnect = async () => connection?.opening.then(({ close }) => close()).catch(() => undefined);

const ANSWERS = { dashboard: dashboardFrom, performance: performanceFrom, sites: sitesFrom };

export type Answers = typeof ANSWERS;

const answerFrom = (store: VisitStore, { name, query }: ReportRequest) =>
  ANSWERS[name](store, query as never);

async function answer(request: ReportRequest) {
  try {
    const database = request.settings && (await connect(request.settings));
    return await answerFrom({ database, disk, memoryOf }, request);
  } catch (thrown) {
    if (!request.settings || toRubricError(thrown).code !== 'offline') throw thrown;
    return answerFrom({ disk, memoryOf }, request);
  }
}

const send = (reply: ReportReply) => parentPort?.postMessage(reply);

parentPort?.on('message', (request: ReportRequest | 'close') => {
  if (request === 'close') return void disk.close().finally(() => process.exit());
  answer(request).then(
    (result) => send({ id: request.id, result }),
    (thrown: unknown) => {
      const { code, message } = toRubricError(thrown);
      send({ id: request.id, error: { code, message } });
    },
  );
});
