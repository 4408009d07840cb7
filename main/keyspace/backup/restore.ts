import { open, type FileHandle } from 'node:fs/promises';
import { counted } from '../../../common/counted';
import { RubricError } from '../../../common/errors';
import { toRubricError, unlessRefused } from '../../failures';
import type { Database } from '../../redis/database';
import type { Task } from '../../task';
import type { Step } from '../guarded-write';
import { layoutOf, nameOf } from '../key-names';
import { countKeys } from '../../redis/scan';
import { decode, type Content, type Encoded, type Header } from './format';
import { readBackup } from './read-backup';
import { commandsFor } from './restore-commands';

export interface BackupSummary {
  /** Epoch seconds. */
  createdAt: number;
  keys: number;
  /** Keys whose expiry has passed since. They are not restored. */
  expired: number;
  /** Keys that the database has already, and a few of their names. */
  existing: number;
  examples: string[];
}

const EXAMPLES = 3;

const hasPassed = (expiresAt?: number) => expiresAt !== undefined && expiresAt <= Date.now();

/** Rubric's keys gain or lose their hash tags between topologies, and so do the pointers to article bodies. */
function translation(database: Database, header: Header) {
  const [source, target] = [layoutOf(header), layoutOf(database)];
  function key(name: Encoded) {
    if (source === target || typeof name !== 'string') return decode(name);
    const found = source.identify(name);
    return (
      target.shapes.find((shape) => shape.name === found?.shape.name)?.build(...(found?.parts ?? [])) ?? name
    );
  }
  function content(owner: string | Buffer, part: Content): Content {
    if (source === target || part.type !== 'hash' || !database.keys.articleHeader.parse(String(owner)))
      return part;
    const moved = (value: Encoded) => (typeof value === 'string' ? String(key(value)) : value);
    return {
      ...part,
      items: part.items.map(([field, value]): [Encoded, Encoded] => [
        field,
        field === 'content' ? moved(value) : value,
      ]),
    };
  }
  return { key, content };
}

async function verify(database: Database, handle: FileHandle, task: Task): Promise<BackupSummary> {
  const summary: BackupSummary = { createdAt: 0, keys: 0, expired: 0, existing: 0, examples: [] };
  const isEmpty = (await countKeys(database)) === 0;
  let fieldsExpire = false;
  for await (const { header, parts, fraction } of readBackup(handle)) {
    task.signal.throwIfAborted();
    const translate = translation(database, header);
    const firsts = parts.filter(({ key }) => key !== undefined);
    const live = firsts
      .filter(({ expiresAt }) => !hasPassed(expiresAt))
      .map(({ key = '' }) => translate.key(key));
    const found = isEmpty ? [] : await Promise.all(live.map((key) => database.redis.exists(key)));
    const existing = live.filter((_, index) => found[index]);

    summary.createdAt = Math.floor(Date.parse(header.createdAt) / 1000);
    summary.keys += firsts.length;
    summary.expired += firsts.length - live.length;
    summary.existing += existing.length;
    summary.examples.push(...existing.slice(0, EXAMPLES - summary.examples.length).map(nameOf));
    fieldsExpire ||= parts.some(({ content }) => content.type === 'field-expiries');
    task.report({ message: `${counted(summary.keys, 'key')} verified`, fraction });
  }
  if (fieldsExpire && !(await database.redis.call('hpttl', 'rubric', 'FIELDS', 1, '').catch(unlessRefused))) {
    throw new RubricError(
      'refused',
      'The backup has hash fields that expire, which need Redis 7.4 or Valkey 9.',
    );
  }
  return summary;
}

async function write(
  database: Database,
  handle: FileHandle,
  overwrite: boolean,
  task: Task,
): Promise<number> {
  const { redis } = database;
  let restored = 0;
  /** The key that the next parts continue, unless it is being skipped. */
  let current: { key: string | Buffer; expiresAt?: number } | undefined;
  // The expiry comes last: a key that expired between two parts would come back as its tail, and last for ever.
  const finish = (): Step[] =>
    current?.expiresAt === undefined ? [] : [['pexpireat', current.key, current.expiresAt]];
  const send = (steps: Step[]) => Promise.all(steps.map(([command, ...args]) => redis.call(command, args)));

  try {
    for await (const { header, parts, fraction } of readBackup(handle)) {
      task.signal.throwIfAborted();
      const translate = translation(database, header);
      const keys = parts.map(({ key }) => (key === undefined ? undefined : translate.key(key)));
      // Someone may have made a key since the file was verified.
      const taken = overwrite
        ? []
        : await Promise.all(keys.map(async (key) => key !== undefined && redis.exists(key)));

      const steps = parts.flatMap(({ expiresAt, content }, index) => {
        const key = keys[index];
        const opening: Step[] = [];
        if (key !== undefined) {
          opening.push(...finish());
          current = taken[index] || hasPassed(expiresAt) ? undefined : { key, expiresAt };
          if (current) restored++;
          // SET and RESTORE replace a key by themselves, and leave it alone if they fail.
          if (current && content.type !== 'string' && content.type !== 'dump') opening.push(['unlink', key]);
        }
        if (!current) return opening;
        return [
          ...opening,
          ...commandsFor(current.key, translate.content(current.key, content), key !== undefined),
        ];
      });
      await send(steps);
      task.report({ message: `${counted(restored, 'key')} restored`, fraction });
    }
    await send(finish());
    return restored;
  } catch (thrown) {
    const { code, message } = toRubricError(thrown);
    const advice = 'The restore stopped and may be incomplete. Run it again, overwriting.';
    throw new RubricError(code, `${message} ${advice}`, { cause: thrown });
  }
}

/** Both passes read through one handle, so a newer backup that takes the file's name cannot come between them. */
async function withFile<Result>(
  file: string,
  work: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const handle = await open(file);
  try {
    return await work(handle);
  } finally {
    await handle.close();
  }
}

/** Verifies a backup and says what restoring it would do. It writes nothing. */
export const inspectBackup = (database: Database, { file }: { file: string }, task: Task) =>
  withFile(file, (handle) => verify(database, handle, task));

/** Verifies the whole file, then writes its keys. Keys that are not in the backup are left alone. */
export async function restore(
  database: Database,
  { file, overwrite = false }: { file: string; overwrite?: boolean },
  task: Task,
) {
  if (database.settings.readOnly)
    throw new RubricError('refused', 'This connection is read-only, so nothing was changed.');
  return withFile(file, async (handle) => {
    const { existing, examples, expired } = await verify(database, handle, task);
    if (existing > 0 && !overwrite) {
      throw new RubricError(
        'conflict',
        `The database already has ${counted(existing, 'key')} of this backup, such as ${examples.join(', ')}. ` +
          'Nothing was written. Use --overwrite to replace them.',
      );
    }
    return { keys: await write(database, handle, overwrite, task), replaced: existing, expired };
  });
}
