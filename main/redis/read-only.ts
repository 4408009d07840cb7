import { exists, hasFlag } from '@ioredis/commands';
import type { Command } from 'ioredis';
import { isReadOnlyScript } from './script';

/** Commands that change no data although Redis does not flag them `readonly`. */
const HARMLESS = new Set([
  ...['auth', 'hello', 'select', 'ping', 'quit', 'info', 'time', 'role', 'asking', 'multi', 'exec'],
  ...['client setname', 'client setinfo', 'client list', 'config get', 'slowlog get', 'slowlog len'],
  ...[
    'memory usage',
    'memory stats',
    'object encoding',
    'xinfo stream',
    'xinfo groups',
    'xinfo consumers',
    'acl whoami',
  ],
  ...['cluster info', 'cluster slots', 'cluster shards', 'cluster nodes'],
]);

/** An allow list: a command that is not known to only read counts as a write. */
export function onlyReads(command: Pick<Command, 'name' | 'args'>): boolean {
  const name = command.name.toLowerCase();
  const first = String(command.args[0]);
  if (name === 'eval' || name === 'evalsha') return isReadOnlyScript(first);
  if (HARMLESS.has(name) || HARMLESS.has(`${name} ${first.toLowerCase()}`)) return true;
  return exists(name) && hasFlag(name, 'readonly');
}
