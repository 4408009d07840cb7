import type { Database } from '../../redis/database';
import { layoutOf } from '../key-names';
import { declarationOf } from './declaration';
import { decode, type Content, type Encoded, type Header } from './format';

/** Rubric's keys gain or lose their hash tags between topologies, and so do the pointers to article bodies. */
export function translation(database: Database, header: Header) {
  const source = layoutOf(header);
  const target = layoutOf(database);
  function key(name: Encoded, first?: Content) {
    if (source === target || typeof name !== 'string') return decode(name);
    const found = declarationOf(header, name, first);
    return (
      target.shapes.find((shape) => shape.name === found?.shape.name)?.build(...(found?.parts ?? [])) ?? name
    );
  }
  function content(owner: string | Buffer, part: Content): Content {
    if (source === target || part.type !== 'hash' || !database.keys.articleHeader.parse(String(owner)))
      return part;
    const moved = (value: Encoded) => (typeof value === 'string' ? String(key(value)) : value);
    return {
      ...part,
      items: part.items.map(([field, value]): [Encoded, Encoded] => [
        field,
        field === 'content' ? moved(value) : value,
      ]),
    };
  }
  return { key, content };
}
