import { setImmediate as otherWork } from 'node:timers/promises';
import { createIndexer } from '../search/indexer';
import type { Draft, Drafts } from './drafts';
import { EntryTable } from './entry-table';
import { toEntry, type Entry, type Mirror } from './mirror';

/** The window's calls get a turn after this many rows. */
const ROWS_AT_ONCE = 2000;

/** The mirror with the drafts laid over it, as a table and a word index. Both follow each change. */
export function openCatalogue(mirror: Mirror, drafts: Drafts) {
  const table = new EntryTable();
  const changed = new Set(mirror.entries.keys());
  /** The drafts that the table has, each with its entry. */
  const drafted = new Map<string, { draft: Draft; entry: Entry }>();

  /** An article whose file is lost can still be found by its header. */
  async function read(id: string) {
    const header = mirror.entries.get(id)?.header;
    return drafts.get(id)?.fields ?? (header && ((await mirror.read(id)) ?? { ...header, body: '' }));
  }
  const indexer = createIndexer<number>((ids) =>
    Promise.all(
      ids.map(async (id) => {
        const article = await read(id);
        return article && { item: table.rowOf(id), article };
      }),
    ),
  );

  function noteChangedDrafts(): void {
    for (const id of drafted.keys()) if (!drafts.get(id) && drafted.delete(id)) changed.add(id);
    for (const draft of drafts.all()) {
      const { id, fields, edited } = draft;
      if (drafted.get(id)?.draft === draft) continue;
      const url = mirror.entries.get(id)?.header.url ?? '';
      drafted.set(id, { draft, entry: toEntry({ ...fields, id, url, updated: edited }) });
      changed.add(id);
    }
  }

  function updateRow(id: string): void {
    const synced = mirror.entries.get(id);
    const own = drafted.get(id)?.entry;
    const entry = own ? { ...own, counts: synced?.counts ?? own.counts } : synced;
    // New counts come with the same header, and change no word.
    if (table.set(id, entry)?.header !== entry?.header) indexer.queue([id]);
  }

  async function refresh(): Promise<void> {
    noteChangedDrafts();
    let updated = 0;
    for (const id of changed) {
      changed.delete(id);
      updateRow(id);
      if (++updated % ROWS_AT_ONCE === 0) await otherWork();
    }
  }

  mirror.watch(updateRow);
  void refresh();

  return { table, index: indexer.index, read, refresh, catchUp: indexer.catchUp, stop: indexer.stop };
}
