import { layoutOf } from '../key-names';
import { declarationOf } from './declaration';
import type { Part } from './format';

/**
 * A filter that drops the keys that are declared `private`, with the parts that continue them. It must see every part,
 * in order. Reading applies it as well as writing, because release 0.1.0 put those keys in its backups.
 */
export function privateKeyFilter(topology: { cluster: boolean }): (part: Part) => boolean {
  const shapes = layoutOf(topology).shapes.filter((shape) => shape.private);
  let isPrivate = false;
  return ({ key, content }) => {
    if (key === undefined) return !isPrivate;
    const hasTheName = typeof key === 'string' && shapes.some((shape) => shape.parse(key));
    isPrivate = hasTheName && declarationOf(topology, key, content)?.shape.private === true;
    return !isPrivate;
  };
}
