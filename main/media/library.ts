import { batches } from '../../common/batches';
import { RubricError } from '../../common/errors';
import { isPictureName, mediaIn, mediaOf } from '../../common/media';
import { scanNames } from '../articles/export/read-whole';
import { unlessWrongType } from '../articles/header';
import { dataFolder } from '../data-folder';
import { readUnsentUses } from '../offline/unsent-media';
import type { Database } from '../redis/database';
import { readSiteSettings } from '../site-settings';
import type { Task } from '../task';
import { readEachArticle } from './public-use';
import { listMediaNames, readDetails, removeMedia } from './store';

export interface MediaUse {
  /** An article as it is, only an earlier version of one, a draft that this computer has not sent, or the settings. */
  kind: 'article' | 'revision' | 'unsent' | 'settings';
  id: string;
  title: string;
}

export interface MediaItem {
  name: string;
  fileName: string;
  isPicture: boolean;
  width: number | null;
  height: number | null;
  /** What Redis holds for it, with its forms. */
  bytes: number;
  /** In epoch seconds; 0 if that is not known. */
  added: number;
  forms: string[];
  usedIn: MediaUse[];
}

async function findUses(database: Database, task: Task) {
  const { redis, keys } = database;
  const uses = new Map<string, MediaUse[]>();
  function add(names: string[], use: MediaUse) {
    for (const name of names) {
      const known = uses.get(name) ?? [];
      if (known.at(-1)?.id !== use.id) known.push(use);
      // A copy, because a piece of a string keeps the whole body alive.
      uses.set(structuredClone(name), known);
    }
  }

  const ids = await scanNames(database, keys.articleHeader, 'hash');
  let done = 0;
  for (const batch of batches(ids, 200)) {
    task.signal.throwIfAborted();
    const counts = await Promise.all(
      batch.map((id) => redis.llen(keys.articleRevisions(id)).catch(unlessWrongType)),
    );
    for await (const article of readEachArticle(database, batch)) {
      const { id, title } = article;
      add(mediaOf(article), { kind: 'article', id, title });
      // As text, so that a revision which cannot be read keeps its files too.
      const revisions = counts[batch.indexOf(id)] ? await redis.lrange(keys.articleRevisions(id), 0, -1) : [];
      add(revisions.flatMap(mediaIn), { kind: 'revision', id, title });
    }
    done += batch.length;
    task.report({
      message: `${done.toLocaleString()} of ${ids.length.toLocaleString()} articles`,
      fraction: done / ids.length,
    });
  }
  for (const { id, title, names } of await readUnsentUses(dataFolder()))
    add(names, { kind: 'unsent', id, title });
  add(mediaIn(JSON.stringify(await readSiteSettings(database))), {
    kind: 'settings',
    id: '',
    title: 'Site settings',
  });
  return uses;
}

async function describe(database: Database, name: string, usedIn: MediaUse[]): Promise<MediaItem> {
  const details = (await readDetails(database, name))?.value;
  return {
    name,
    fileName: details?.fileName ?? '',
    isPicture: isPictureName(name),
    width: details?.width ?? null,
    height: details?.height ?? null,
    bytes: details?.bytes ?? (await database.redis.strlen(database.keys.media(name))),
    added: details?.added ?? 0,
    forms: details?.forms ?? [],
    usedIn,
  };
}

/** Every stored file with where it is used, the newest first. */
export async function listMedia(database: Database, _input: unknown, task: Task) {
  // Before the articles, so that a file which arrives with its article meanwhile is not taken for unused.
  const names = await listMediaNames(database);
  const uses = names.length > 0 ? await findUses(database, task) : undefined;
  const items: MediaItem[] = [];
  for (const batch of batches(names, 1000))
    items.push(...(await Promise.all(batch.map((name) => describe(database, name, uses?.get(name) ?? [])))));
  return { items: items.sort((left, right) => right.added - left.added) };
}

function refuseIfUsed({ name, fileName, usedIn: [use] }: MediaItem): void {
  if (!use) return;
  const where = {
    article: 'the article',
    revision: 'the history of',
    unsent: 'the unsent draft',
    settings: 'the',
  }[use.kind];
  throw new RubricError(
    'conflict',
    `${fileName || name} is used in ${where} “${use.title || 'Untitled'}”, so nothing was deleted.`,
  );
}

/** Deletes the named files, or with no names all that nothing uses. A file that is in use is never deleted. */
export async function deleteMedia(
  database: Database,
  input: { names?: string[]; dryRun?: boolean },
  task: Task,
) {
  const { items } = await listMedia(database, input, task);
  const byName = new Map(items.map((item) => [item.name, item]));
  const chosen =
    input.names?.map((name) => {
      const item = byName.get(name);
      if (!item) throw new RubricError('not-found', `There is no file named ${name}.`);
      refuseIfUsed(item);
      return item;
    }) ?? items.filter(({ usedIn }) => usedIn.length === 0);
  if (!input.dryRun) for (const { name } of chosen) await removeMedia(database, name);
  return { items: chosen, deleted: input.dryRun ? 0 : chosen.length };
}
