import type { Keys } from '../../redis/keys';
import { layoutOf, storedType } from '../key-names';
import type { Content, Encoded } from './format';

/** A path, a file's name, or "(other)". */
const PAGE = /[/.(]/;

/** For the sets whose names other programs use too: the form that at least one member of Rubric's has. */
const MEMBERS: Partial<Record<keyof Keys, RegExp>> = {
  articleLikers: /^[\da-f]{16}$/,
  trafficHourly: PAGE,
  trafficDaily: PAGE,
};

/** Rubric's declaration of a key, unless the key's first part shows that another program only uses the same name. */
export function declarationOf(topology: { cluster: boolean }, key: string, content?: Content) {
  const found = layoutOf(topology).identify(key);
  if (!found || !content) return found;
  if (content.type !== storedType(found.shape)) return undefined;
  const members = MEMBERS[found.shape.name];
  const fits = (member: Encoded | [Encoded, string]) => {
    const name = Array.isArray(member) ? member[0] : member;
    return typeof name !== 'string' || members?.test(name) !== false;
  };
  return (content.type === 'set' || content.type === 'zset') && !content.items.some(fits) ? undefined : found;
}
