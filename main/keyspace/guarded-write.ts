import { Command } from 'ioredis';
import { toRubricError } from '../failures';
import type { Client } from '../redis/connect';
import { connect } from '../redis/connect';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import guardedWriteSource from './guarded-write.lua?raw';

type Argument = string | number | Buffer;

export type Step = [command: string, key: string | Buffer, ...args: Argument[]];

/** A read, and the reply on which a decision rests. Guards run in order, so one on TYPE protects those after it. */
export type Guard = [read: Step, expected: Argument | null];

export interface GuardedWrite {
  guards: Guard[];
  /** Their keys share a slot. */
  writes: Step[];
}

const script = defineScript<number>([guardedWriteSource]);

const bytesOf = (value: Argument) => (Buffer.isBuffer(value) ? value : Buffer.from(String(value)));
const fingerprint = (reply: Argument | null) =>
  reply === null ? Buffer.alloc(0) : Buffer.concat([Buffer.from('='), bytesOf(reply)]);

export const slotOf = (key: string | Buffer) => new Command('get', [key]).getSlot();

export async function allHold(redis: Client, guards: Guard[]): Promise<boolean> {
  for (const [[command, ...args], expected] of guards) {
    const reply = (await redis.callBuffer(command, ...args)) as Argument | null;
    if (!fingerprint(reply).equals(fingerprint(expected))) return false;
  }
  return true;
}

async function inScript({ redis }: Database, { guards, writes }: GuardedWrite): Promise<boolean> {
  // A rename is the only step that has a second key.
  const keys: Step[1][] = writes.flatMap(([command, , second]) =>
    command === 'RENAMENX' ? String(second) : [],
  );
  const encode = ([command, key, ...args]: Step) => [command, keys.push(key), args.length, ...args];
  const args = [
    guards.length,
    ...guards.flatMap(([read, expected]) => [...encode(read), fingerprint(expected)]),
    ...writes.flatMap(encode),
  ];
  return (await script(redis, { keys, args })) === 1;
}

/** WATCH belongs to a connection, so this takes one of its own. */
async function inTransaction({ settings }: Database, { guards, writes }: GuardedWrite): Promise<boolean> {
  const redis = await connect(settings);
  try {
    if (guards.length > 0) await redis.watch(...guards.map(([[, key]]) => key));
    if (!(await allHold(redis, guards))) return false;
    const commands = writes.map(([command, ...args]) => [command.toLowerCase(), ...args]);
    const replies = await redis.multi(commands).exec();
    for (const [error] of replies ?? []) if (error) throw error;
    return replies !== null;
  } finally {
    redis.disconnect();
  }
}

/**
 * Compares and writes in one atomic step, and says whether it wrote. On a cluster, a guard on another slot than the
 * writes cannot be part of that step, and is read just before it.
 */
export async function writeGuarded(database: Database, { guards, writes }: GuardedWrite): Promise<boolean> {
  const slot = slotOf(writes[0]?.[1] ?? '');
  const apart = guards.filter(([[, key]]) => database.cluster && slotOf(key) !== slot);
  if (!(await allHold(database.redis, apart))) return false;

  const together = { guards: guards.filter((guard) => !apart.includes(guard)), writes };
  try {
    return await inScript(database, together);
  } catch (thrown) {
    const { code, message } = toRubricError(thrown);
    if (code !== 'refused' || !/eval/i.test(message)) throw thrown;
    return inTransaction(database, together);
  }
}
