import { createHash } from 'node:crypto';

/** An article id from whatever identifies the article at its source. */
export const importedId = (...identity: string[]) =>
  createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 20);
