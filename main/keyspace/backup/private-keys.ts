import { layoutOf } from '../key-names';
import type { Part } from './format';

/**
 * A filter that drops the keys that are declared `private`, with the parts that continue them. It must see every part,
 * in order. Reading applies it as well as writing, because release 0.1.0 put those keys in its backups.
 */
export function privateKeyFilter(topology: { cluster: boolean }): (part: Part) => boolean {
  const layout = layoutOf(topology);
  const shapes = layout.shapes.filter((shape) => shape.private);
  const isPrivate = (key: string) => shapes.some((shape) => shape.parse(key)) && layout.identify(key)?.shape.private;
  let keeping = true;
  return ({ key }) => {
    if (key !== undefined) keeping = typeof key !== 'string' || !isPrivate(key);
    return keeping;
  };
}
