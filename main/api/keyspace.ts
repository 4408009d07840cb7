import { z } from 'zod';
import { RubricError } from '../../common/errors';
import { EDITABLE_TYPES, editKey, renameKey, setExpiry } from '../keyspace/browser/edit-key';
import { describeKey, readKey } from '../keyspace/browser/read-key';
import { listKeys, type Selection } from '../keyspace/browser/select-keys';
import type { CheckReport } from '../keyspace/integrity/check';
import { keyOf } from '../keyspace/key-names';
import { reportAsMarkdown, serverFacts } from '../keyspace/report';
import { schemaAsMarkdown } from '../keyspace/schema/markdown';
import type { Schema } from '../keyspace/schema/scan-schema';
import { readHealth, readSlowLog } from '../keyspace/server';
import { perDatabase, type Database } from '../redis/database';
import { runJob } from './jobs';
import { fileToken, online } from './procedure';

const HUNDRED_YEARS = 100 * 365 * 86_400;

const name = z.string();
const bytes = z
  .string()
  .max(4 * 1024 * 1024, 'A value that is typed or pasted can have at most 4 MB.')
  .refine((text) => !/[\u0100-\uffff]/.test(text));
const selection = z.object({
  filter: z.string().max(2000, 'A filter can have at most 2,000 characters.'),
  type: z.string().optional(),
  exact: z.boolean().optional(),
});

/** A scan or a check takes seconds, so its result outlives the screen that asked for it. */
const latest = perDatabase((): { schema?: Schema; scan?: AbortController; check?: CheckReport } => ({}));

/** A pattern that is opened from the schema selects the keys that were counted under it, and not its neighbours'. */
function inSchema(database: Database, selection: Selection): Selection {
  const alike = latest(database).schema?.patterns.filter(({ type }) => type === selection.type);
  return { ...selection, beside: alike?.map(({ pattern }) => pattern) };
}

const schema = {
  latest: online.handler(({ context }) => latest(context.database).schema ?? null),

  scan: online.handler(async function* ({ context: { database } }) {
    const state = latest(database);
    state.scan?.abort();
    state.scan = new AbortController();
    state.schema = yield* runJob(database, ['keyspace', 'scanSchema'], undefined, state.scan.signal);
  }),

  /** Unlike a cancelled call, a stopped scan still delivers what it has seen. */
  stop: online.handler(({ context }) => latest(context.database).scan?.abort()),

  export: online.input(z.enum(['md', 'json'])).handler(({ context, input }) => {
    const found = latest(context.database).schema;
    if (!found) throw new RubricError('not-found', 'Scan the keyspace first.');
    return `${input === 'md' ? schemaAsMarkdown(found) : JSON.stringify(found, undefined, 2)}\n`;
  }),
};

const integrity = {
  latest: online.handler(({ context }) => latest(context.database).check ?? null),

  /** A repair covers only the findings of the latest check, which are the ones that the user has seen. */
  check: online.input(z.object({ repair: z.boolean() })).handler(async function* ({
    context,
    input,
    signal,
  }) {
    const state = latest(context.database);
    const repair = input.repair && (state.check?.findings.filter(({ repaired }) => !repaired) ?? []);
    state.check = yield* runJob(context.database, ['keyspace', 'checkIntegrity'], { repair }, signal);
  }),
};

const keys = {
  list: online
    .input(selection)
    .handler(({ context, input, signal }) =>
      listKeys(context.database, inSchema(context.database, input), signal),
    ),

  describe: online.input(z.array(name).max(200)).handler(async ({ context, input }) => ({
    items: await Promise.all(input.map((one) => describeKey(context.database, one))),
  })),

  read: online
    .input(
      z.object({
        name,
        cursor: z
          .string()
          .regex(/^\d+(-\d+)?$/)
          .optional(),
        find: selection.shape.filter.optional(),
      }),
    )
    .handler(({ context, input, signal }) => readKey(context.database, input, signal)),

  edit: online
    .input(
      z.object({
        name,
        type: z.enum(EDITABLE_TYPES),
        entry: bytes,
        before: bytes.nullable(),
        after: bytes.nullable(),
        overwrite: z.boolean().optional(),
      }),
    )
    .handler(({ context, input }) => editKey(context.database, input)),

  setExpiry: online
    .input(
      z.object({
        name,
        seconds: z
          .int()
          .min(1, 'An expiry is at least one second away.')
          .max(HUNDRED_YEARS, 'An expiry is at most 100 years away.')
          .nullable(),
      }),
    )
    .handler(({ context, input }) => setExpiry(context.database, input.name, input.seconds)),

  rename: online
    .input(z.object({ name, newName: name.min(1, 'Give the key a name.') }))
    .handler(({ context, input }) => renameKey(context.database, input.name, input.newName)),

  delete: online.input(name).handler(({ context, input }) => context.database.redis.unlink(keyOf(input))),

  previewDeletion: online
    .input(selection)
    .handler(({ context, input, signal }) =>
      runJob(context.database, ['keyspace', 'previewDeletion'], inSchema(context.database, input), signal),
    ),

  deleteSelected: online
    .input(selection)
    .handler(({ context, input, signal }) =>
      runJob(context.database, ['keyspace', 'deleteKeys'], inSchema(context.database, input), signal),
    ),
};

const backup = {
  create: online
    .input(fileToken)
    .handler(({ context, input, signal }) =>
      runJob(context.database, ['keyspace', 'backUp'], { file: context.files.pathOf(input) }, signal),
    ),

  inspect: online
    .input(fileToken)
    .handler(({ context, input, signal }) =>
      runJob(context.database, ['keyspace', 'inspectBackup'], { file: context.files.pathOf(input) }, signal),
    ),

  restore: online
    .input(z.object({ file: fileToken, overwrite: z.boolean() }))
    .handler(({ context, input, signal }) =>
      runJob(
        context.database,
        ['keyspace', 'restore'],
        { ...input, file: context.files.pathOf(input.file) },
        signal,
      ),
    ),
};

export const keyspace = {
  schema,
  integrity,
  keys,
  backup,
  health: online.handler(async ({ context }) => {
    const health = await readHealth(context.database);
    return { ...health, facts: serverFacts(health) };
  }),
  report: online.handler(async ({ context: { database } }) => {
    const { schema, check } = latest(database);
    return `${reportAsMarkdown({ health: await readHealth(database), schema, check })}\n`;
  }),
  slowLog: online.handler(({ context }) => readSlowLog(context.database)),
};
