import { RubricError } from './errors';

/** A traffic site's name is the first part of its keys, and these already are the first part of others. */
const RESERVED = new Set(['article', 'short', 'user']);

export const isSiteName = (name: string) =>
  /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,99}$/u.test(name) && !RESERVED.has(name);

export const describeBadSiteName = (name: unknown) =>
  `"${String(name)}" cannot name a site. Use up to 100 letters, digits, dots and dashes, and none of: ${[...RESERVED].join(', ')}.`;

export function checkSiteName(name: string): void {
  if (!isSiteName(name)) throw new RubricError('bad-input', describeBadSiteName(name));
}
