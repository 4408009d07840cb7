import { z } from 'zod';

export const CONNECTION_FILES = ['tlsCa', 'tlsCert', 'tlsKey', 'sshKey'] as const;
export const CONNECTION_SECRETS = ['password', 'sentinelPassword', 'tlsPassphrase', 'sshPassphrase'] as const;

export type ConnectionFile = (typeof CONNECTION_FILES)[number];
export type ConnectionSecret = (typeof CONNECTION_SECRETS)[number];

const text = z.string().trim().max(2000);

/** A connection as the form gives it. */
export const connectionInput = z.object({
  /** Set when a saved connection is being changed. */
  id: z.uuid().optional(),
  name: z.string().trim().max(100),
  url: text.min(1, 'Give the address of the Redis server.'),
  readOnly: z.boolean(),
  ssh: text.min(1, 'Give the SSH host.').optional(),
  sshFingerprint: text.optional(),
  /** One that is left out is kept as it was saved. */
  secrets: z.partialRecord(z.enum(CONNECTION_SECRETS), z.string().max(2000)),
  /** File tokens. One that is left out is kept, and `null` removes it. */
  files: z.partialRecord(z.enum(CONNECTION_FILES), z.uuid().nullable()),
});

export type ConnectionInput = z.infer<typeof connectionInput>;
