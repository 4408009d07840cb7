import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { z } from 'zod';
import { defineFormat } from '../../common/stored-format';
import { repeat } from '../repeat';
import { writePrivateFile } from '../stored-file';

const MOST_NOTES = 20_000;

const noteSchema = z.object({ readAt: z.number(), value: z.unknown() });
type Note = z.infer<typeof noteSchema>;

const notesFormat = defineFormat({
  name: 'The cache of visits',
  schema: z.object({ notes: z.array(z.tuple([z.string(), noteSchema])) }),
});

/** A colon cannot stand in a file's name on Windows. */
const fileNameOf = (field: string) => field.replaceAll(':', '-');

/**
 * What reports have read from one Redis: its blocks, a file each, and the other answers, as notes in one file. All of
 * it can be read again, so what is damaged or cannot be written is simply not cached.
 */
export async function openDiskCache(folder: string) {
  const notesFile = path.join(folder, 'notes.json');
  const blockFolder = path.join(folder, 'blocks');
  const notes = new LRUCache<string, Note>({ max: MOST_NOTES });
  const stored = notesFormat.readJson(await readFile(notesFile, 'utf8').catch(() => ''));
  for (const [name, note] of stored.value?.notes ?? []) notes.set(name, note);
  const files = new Set(await readdir(blockFolder).catch(() => []));
  const unsaved = new Map<string, Buffer>();
  const fewAtOnce = pLimit(16);
  let changed = false;

  async function save() {
    if (!changed) return;
    changed = false;
    const entries = [...notes.rentries()] as [string, Note][];
    // The note of a day is the list of its fields, which names its blocks.
    const lists = entries.flatMap(([, { value }]): unknown[] => (Array.isArray(value) ? value : []));
    const listed = new Set(lists.filter((field) => typeof field === 'string').map(fileNameOf));
    const blocks = [...unsaved].filter(([name]) => listed.has(name));
    unsaved.clear();
    await mkdir(blockFolder, { recursive: true, mode: 0o700 });
    for (const [name, bytes] of blocks) {
      await writeFile(path.join(blockFolder, name), bytes, { mode: 0o600 });
      files.add(name);
    }
    await writePrivateFile(notesFile, JSON.stringify(notesFormat.write({ notes: entries })));
    for (const name of [...files].filter((file) => !listed.has(file))) {
      files.delete(name);
      await rm(path.join(blockFolder, name), { force: true });
    }
  }
  const saving = repeat(save, (tookMs) => Math.max(500, 20 * tookMs));

  return {
    recall: (name: string) => notes.get(name),
    note(name: string, value: unknown): void {
      notes.set(name, { readAt: Date.now(), value });
      changed = true;
    },
    async readBlock(field: string): Promise<Buffer | undefined> {
      const name = fileNameOf(field);
      if (!files.has(name)) return unsaved.get(name);
      return fewAtOnce(() => readFile(path.join(blockFolder, name)).catch(() => undefined));
    },
    keepBlock(field: string, bytes: Buffer): void {
      unsaved.set(fileNameOf(field), bytes);
      changed = true;
    },
    close: () => saving.wake().then(saving.stop),
  };
}

export type DiskCache = Awaited<ReturnType<typeof openDiskCache>>;
