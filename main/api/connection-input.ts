import { z } from 'zod';

/** A connection as the form gives it. */
export const connectionInput = z.object({
  /** Set when a saved connection is being changed. */
  id: z.uuid().optional(),
  name: z.string().trim().max(100),
  url: z.string().trim().min(1, 'Give the address of the Redis server.').max(2000),
  /** Left out, a saved password is kept. */
  password: z.string().max(2000).optional(),
  readOnly: z.boolean(),
});

export type ConnectionInput = z.infer<typeof connectionInput>;
