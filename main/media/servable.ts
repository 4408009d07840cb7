// Pictures that 0.1.0 or another program stored are as they came, with their metadata. Their keys are left as they
// are, and readers get a clean form that is made once.
import { LRUCache } from 'lru-cache';
import { isPictureName } from '../../common/media';
import { unlessBadInput, unlessRefused } from '../failures';
import type { Migration } from '../migration';
import { perDatabase, type Database } from '../redis/database';
import { digestOf } from './identify';
import { prepareKnownFile } from './prepare';
import { listMediaNames, readDetails, readForm, readStoredBytes, storeForms } from './store';

async function prepareStored(database: Database, name: string): Promise<Buffer | undefined> {
  const stored = await readStoredBytes(database, name);
  if (!stored) return undefined;
  const details = await readDetails(database, name);
  try {
    const prepared = await prepareKnownFile(name, stored, details?.value?.fileName);
    // A server that may only read serves the clean form all the same.
    if (details?.problem !== 'newer') await storeForms(database, name, prepared, stored).catch(unlessRefused);
    return prepared.full;
  } catch (error) {
    unlessBadInput(error);
    return undefined;
  }
}

/** Those who ask at once share the work, and a damaged picture is not tried again for each request. */
const preparing = perDatabase(
  (database) =>
    new LRUCache<string, { full: Buffer | undefined }>({
      maxSize: 64_000_000,
      sizeCalculation: ({ full }) => 1000 + (full?.length ?? 0),
      ttl: 10_000,
      ignoreFetchAbort: true,
      fetchMethod: async (name) => ({ full: await prepareStored(database, name) }),
    }),
);

/** A file, or one of its forms, as anyone may get it. */
export async function readServable(
  database: Database,
  name: string,
  form?: string,
): Promise<Buffer | undefined> {
  if (form) return readForm(database, name, form);
  if (!isPictureName(name)) return readStoredBytes(database, name);
  const [details, full] = await Promise.all([readDetails(database, name), readForm(database, name, 'full')]);
  const bytes = full ?? (await readStoredBytes(database, name));
  if (!bytes || digestOf(bytes) === details?.value?.sha256) return bytes;
  return (await preparing(database).fetch(name))?.full;
}

async function listUnprepared(database: Database): Promise<string[]> {
  const { redis, keys } = database;
  const names = (await listMediaNames(database)).filter(isPictureName);
  const prepared = await Promise.all(names.map((name) => redis.exists(keys.mediaForms(name))));
  return names.filter((_, index) => !prepared[index]);
}

/** Finding them takes a scan, so it is done once for each connection. A later one is prepared when it is asked for. */
const search = perDatabase(() => ({ isDone: false }));

export const prepareStoredPictures: Migration = {
  name: 'the pictures of 0.1.0',
  isPending: async (database) =>
    !search(database).isDone && (await database.redis.exists(database.keys.articleChanges())) === 1,
  async run(database, task) {
    for (const name of await listUnprepared(database)) {
      task.signal.throwIfAborted();
      const prepared = await preparing(database).fetch(name);
      // This Redis user may not store forms, so making the rest would be in vain.
      if (prepared?.full && !(await readDetails(database, name))) break;
    }
    search(database).isDone = true;
  },
};
