import { z } from 'zod';
import { openDatabase } from '../redis/database';
import { countKeys } from '../redis/scan';
import { connectionInput } from './connection-input';
import { procedure } from './procedure';

const byId = z.object({ id: z.string() });

export const connections = {
  status: procedure.handler(({ context }) => ({
    connection: context.connections.chosen(),
    ...context.session().state(),
  })),

  list: procedure.handler(({ context }) => ({
    items: context.connections.list(),
    hasKeyring: context.connections.hasKeyring(),
  })),

  /** Connects and reads; it writes nothing. */
  test: procedure.input(connectionInput).handler(async ({ context, input }) => {
    const database = await openDatabase({ ...context.connections.resolve(input), readOnly: true });
    try {
      return { keys: await countKeys(database), shards: database.shards().length };
    } finally {
      await database.close();
    }
  }),

  save: procedure.input(connectionInput).handler(async ({ context, input }) => {
    const saved = await context.connections.save(input);
    if (saved.id === context.connections.chosen().id) await context.reconnect();
    return saved;
  }),

  remove: procedure.input(byId).handler(({ context, input }) => context.connections.remove(input.id)),

  choose: procedure.input(byId).handler(async ({ context, input }) => {
    await context.connections.choose(input.id);
    await context.reconnect();
  }),
};
