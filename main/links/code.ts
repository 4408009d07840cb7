import { createHash, randomBytes } from 'node:crypto';
import { RubricError } from '../../common/errors';
import { decodeOrKeep } from '../../common/link-address';
import { isReservedSegment } from '../../common/reserved-paths';

/** Without 0, O, 1, I and l, which people misread in print. */
const ALPHABET = '23456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ';
const LENGTH = 7;

const spell = (bytes: Buffer) =>
  Array.from({ length: LENGTH }, (_, at) => ALPHABET[bytes.readUInt16BE(2 * at) % ALPHABET.length]).join('');

export const randomCode = () => spell(randomBytes(2 * LENGTH));

/** Looks random, but the same seed always gives the same code. */
export const seededCode = (seed: string) => spell(createHash('sha256').update(seed).digest());

/**
 * Whether `short:<text>` can be a link. Other programs may choose codes that Rubric would not, but a colon would
 * reach another link's keys and a brace another slot.
 */
export const couldBeCode = (text: string) => /^[^:{}/]{1,256}$/.test(text);

/** The code that a request for this path asks for, if it is not one of the site's own addresses. */
export function codeInPath(path: string): string | undefined {
  const segment = /^\/([^/?#]+)\/?(?:[?#]|$)/.exec(path)?.[1];
  const code = segment?.includes('%') ? decodeOrKeep(segment).normalize() : segment;
  return code && couldBeCode(code) && !isReservedSegment(code) ? code : undefined;
}

export function checkCode(chosen: string): string {
  const code = chosen.normalize();
  if (!/^[\p{L}\p{N}_-][\p{L}\p{M}\p{N}_.~-]{0,63}$/u.test(code)) {
    throw new RubricError(
      'bad-input',
      'A code has 1 to 64 letters, digits, hyphens or underscores, and after the first also dots or tildes.',
    );
  }
  return code;
}
