import { createHash } from 'node:crypto';
import type { Client } from './connect';
import { readOnlyScripts } from './read-only';

export interface ScriptCall {
  /** Every key that the script touches. On Redis Cluster they must share a slot. */
  keys: readonly (string | Buffer)[];
  args?: readonly (string | number | Buffer)[];
}

export interface Script<Reply> {
  (redis: Client, call: ScriptCall): Promise<Reply>;
  /** The same, with every string in the reply as a Buffer. */
  bytes: (redis: Client, call: ScriptCall) => Promise<unknown>;
}

/**
 * Turns Lua sources, imported with `?raw` and joined in order, into a function. Only scripts defined as
 * `readOnly` run on a read-only connection.
 */
export function defineScript<Reply>(sources: string[], { readOnly = false } = {}): Script<Reply> {
  const source = sources.join('\n');
  const digest = createHash('sha1').update(source).digest('hex');
  if (readOnly) readOnlyScripts.add(source).add(digest);

  const runner =
    (method: 'call' | 'callBuffer') =>
    async (redis: Client, { keys, args = [] }: ScriptCall) => {
      try {
        return await redis[method]('evalsha', [digest, keys.length, ...keys, ...args]);
      } catch (error) {
        // The script cache is empty after a restart, a failover or SCRIPT FLUSH. Nothing has run yet.
        if (!(error instanceof Error && error.message.startsWith('NOSCRIPT'))) throw error;
        return redis[method]('eval', [source, keys.length, ...keys, ...args]);
      }
    };
  return Object.assign(runner('call'), { bytes: runner('callBuffer') }) as Script<Reply>;
}
