import type { Step } from '../guarded-write';
import { decode, type Content } from './format';

/** The commands that add one part to a key. None depends on the version of the server that the part came from. */
export function commandsFor(key: string | Buffer, content: Content, isFirst: boolean): Step[] {
  switch (content.type) {
    case 'string':
      return [[isFirst ? 'set' : 'append', key, decode(content.value)]];
    case 'list':
      return [['rpush', key, ...content.items.map(decode)]];
    case 'set':
      return [['sadd', key, ...content.items.map(decode)]];
    case 'hash':
      return [['hset', key, ...content.items.flat().map(decode)]];
    case 'zset':
      return [['zadd', key, ...content.items.flatMap(([member, score]) => [score, decode(member)])]];
    case 'field-expiries':
      return content.items.map(([field, time]) => ['hpexpireat', key, time, 'FIELDS', 1, decode(field)]);
    case 'stream':
      return content.items.map(([id, fields]) => ['xadd', key, id, ...fields.map(decode)]);
    case 'stream-end': {
      if (!isFirst) return [['xsetid', key, content.lastId]];
      if (content.lastId !== '0-0') return [['xadd', key, 'MAXLEN', 0, content.lastId, '', '']];
      // Only a group can make a stream that has never had an entry.
      return [
        ['xgroup', 'CREATE', key, 'restore', '0', 'MKSTREAM'],
        ['xgroup', 'DESTROY', key, 'restore'],
      ];
    }
    case 'group': {
      const group = decode(content.group);
      return [
        ['xgroup', 'CREATE', key, group, content.lastId],
        ...content.consumers.map((name): Step => ['xgroup', 'CREATECONSUMER', key, group, decode(name)]),
      ];
    }
    case 'pending':
      return content.items.map(([id, consumer, deliveredAt, deliveries]) => {
        const state = ['TIME', deliveredAt, 'RETRYCOUNT', deliveries, 'FORCE', 'JUSTID'];
        return ['xclaim', key, decode(content.group), decode(consumer), 0, id, ...state];
      });
    case 'dump':
      return [['restore', key, 0, decode(content.value), 'REPLACE']];
  }
}
