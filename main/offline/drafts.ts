import { createHash } from 'node:crypto';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { fieldsSchema } from '../articles/schemas';
import { readStoredFile, unlessMissing, writePrivateFile } from '../stored-file';

const draftFile = z.object({
  format: z.literal(1),
  /** The server that it was written for. It is sent to no other. */
  server: z.string(),
  id: z.string(),
  /** What the editor started from; `null` for an article that the server has never had. */
  base: fieldsSchema.nullable(),
  /** The editor's latest text. Sync never changes it. */
  fields: fieldsSchema,
  /** The state in which the editor pressed Publish, Update or the like. Only this may reach a live article. */
  released: fieldsSchema.optional(),
  /** On its way. It is tried again unchanged until it is known whether the server has it. */
  sending: z
    .object({ device: z.string(), operation: z.string(), fields: fieldsSchema, released: z.boolean() })
    .optional(),
  /** The server's side of an open conflict; `deleted` if the article is gone from there. */
  conflict: z.object({ theirs: fieldsSchema, deleted: z.boolean(), editor: z.string() }).optional(),
  /** The editor's texts from before conflicts were decided, which go into the history. */
  setAside: z.array(fieldsSchema).optional(),
  /** Epoch seconds. */
  edited: z.number(),
});

export type Draft = Omit<z.infer<typeof draftFile>, 'format' | 'server'>;

export interface Drafts {
  get: (id: string) => Draft | undefined;
  all: () => Draft[];
  /**
   * Replaces or removes a draft at once, and resolves when that is on disk. If the disk refuses, the draft
   * stays in memory, where it can still be read and sent.
   */
  set: (id: string, draft: Draft | undefined) => Promise<void>;
  /** Why a draft's latest state is not on disk, if it is not. */
  diskFault: (id: string) => unknown;
  /** Tries the refused writes again, and waits for all that are under way. */
  flush: () => Promise<void>;
  /** Files that could not be read as drafts of this server, with whatever text they hold. */
  damaged: () => Promise<{ name: string; text: string }[]>;
  discardDamaged: (name: string) => Promise<void>;
}

export const fileNameOf = (id: string) => `${createHash('sha1').update(id).digest('hex')}.json`;

/** The folder of drafts is the only queue: a file is an article with changes that the server does not have. */
export async function openDrafts(folder: string, server: string): Promise<Drafts> {
  const drafts = new Map<string, Draft>();
  const writes = new Map<string, Promise<void>>();
  const faults = new Map<string, unknown>();
  const filesEnding = async (suffix: string) =>
    ((await readdir(folder).catch(unlessMissing)) ?? []).filter((name) => name.endsWith(suffix));

  for (const name of await filesEnding('.json')) {
    const file = path.join(folder, name);
    const draft = await readStoredFile(file, draftFile).catch(() => undefined);
    if (draft?.server === server) drafts.set(draft.id, draft);
    // Moved aside, or the next edit of that article would overwrite it.
    else await rename(file, `${file}.${Date.now()}.damaged`);
  }

  function persist(id: string): Promise<void> {
    const file = path.join(folder, fileNameOf(id));
    const write = (writes.get(id) ?? Promise.resolve()).then(() => {
      const draft = drafts.get(id);
      return draft
        ? writePrivateFile(file, JSON.stringify({ ...draft, format: 1, server }))
        : rm(file, { force: true });
    });
    const settled = write
      .then(
        () => void faults.delete(id),
        (fault: unknown) => void faults.set(id, fault),
      )
      .finally(() => writes.get(id) === settled && writes.delete(id));
    writes.set(id, settled);
    return write;
  }

  return {
    get: (id) => drafts.get(id),
    all: () => [...drafts.values()],
    set(id, draft) {
      if (draft) drafts.set(id, draft);
      else drafts.delete(id);
      return persist(id);
    },
    diskFault: (id) => faults.get(id),
    async flush() {
      await Promise.allSettled([...[...faults.keys()].map(persist), ...writes.values()]);
    },
    async damaged() {
      const read = async (name: string) => ({
        name,
        text: await readFile(path.join(folder, name), 'utf8').catch(String),
      });
      return Promise.all((await filesEnding('.damaged')).map(read));
    },
    async discardDamaged(name) {
      if ((await filesEnding('.damaged')).includes(name)) await rm(path.join(folder, name));
    },
  };
}
