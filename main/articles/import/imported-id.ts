import { hash } from 'node:crypto';

/** An article id from whatever identifies the article at its source. A slice of the text would keep all of it alive. */
export const importedId = (...identity: string[]) =>
  hash('sha256', JSON.stringify(identity), 'buffer').toString('hex', 0, 10);
