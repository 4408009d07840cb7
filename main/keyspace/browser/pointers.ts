import { unlessRefused } from '../../failures';
import type { Database } from '../../redis/database';
import { keyOf, layoutOf, nameOf } from '../key-names';
import { splitKey } from '../schema/segments';

const LONGEST_POINTER = 256;

/**
 * For each text in a key's value, the existing key that it leads to, if any. It may be a whole key name, or an id:
 * of what the key is declared to point at, or of a key beside it, as `7` in `queue:waiting` leads to `queue:7`.
 */
export function followPointers(database: Database, source: string, texts: Buffer[], type: string) {
  const layout = layoutOf(database);
  const shape = layout.identify(source)?.shape;
  const builders: ((text: string) => string)[] = layout.shapes
    .filter(({ name }) => shape?.pointsAt?.includes(name))
    .map(({ build }) => build);

  const { separator, segments } = splitKey(source);
  const isNamedCollection = type !== 'string' && type !== 'hash' && !segments.at(-1)?.includes('<');
  if (!shape && isNamedCollection)
    builders.push((id) => source.slice(0, source.lastIndexOf(separator) + 1) + id);
  builders.push((name) => name);

  return Promise.all(
    texts.map(async (text) => {
      if (text.length === 0 || text.length > LONGEST_POINTER) return undefined;
      const candidates = builders.map((build) => build(nameOf(text))).filter((name) => name !== source);
      const found = await Promise.all(
        candidates.map((name) => database.redis.exists(keyOf(name)).catch(unlessRefused)),
      );
      return candidates[found.indexOf(1)];
    }),
  );
}
