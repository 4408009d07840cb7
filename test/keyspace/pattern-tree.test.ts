import { createHash, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { seededRandom } from '../../common/seeded-random';
import { createPatternTree } from '../../main/keyspace/schema/pattern-tree';
import { fitsPattern } from '../../main/keyspace/schema/segments';

const random = seededRandom(1);
const digest = (number: number) => createHash('sha256').update(String(number)).digest();
const word = (letters = 'abcdefghijklmnopqrstuvwxyz', length = 8) =>
  Array.from({ length }, () => random.pick([...letters])).join('');
const times = (count: number, name: (index: number) => string | string[]) =>
  Array.from({ length: count }, (_, index) => name(index)).flat();

/** Pattern → count, of keys met in a shuffled order as SCAN gives them. A name may end in ` type`. */
function infer(names: string[]) {
  const tree = createPatternTree();
  const shuffled = names.map((name) => ({ name, place: random.next() })).sort((a, b) => a.place - b.place);
  for (const { name } of shuffled) {
    const [key = '', type = 'string'] = name.split(' ');
    tree.add(key, { type, bytes: 1, expires: false });
  }
  const leaves = tree.finish();
  for (const { path, tally } of leaves) {
    for (const name of tally.sample) expect(fitsPattern(path.join(':'), name), name).toBe(true);
  }
  return Object.fromEntries(leaves.map(({ path, tally }) => [path.join(':'), tally.count]));
}

test('numbers, UUIDs, hashes, dates and addresses are variables even in one key', () => {
  const keys = [
    'order:7:lines',
    `job:${randomUUID()}`,
    `etag:${digest(1).toString('hex')}`,
    'sales:2026-01-31',
  ];
  expect(
    Object.keys(infer([...keys, 'ban:192.0.2.1', 'login:a@example.org', 'cart_12', 'oauth2:v1'])).sort(),
  ).toEqual([
    'ban:<ip>',
    'cart_<id>',
    'etag:<hash>',
    'job:<uuid>',
    'login:<email>',
    'oauth2:v1',
    'order:<id>:lines',
    'sales:<date>',
  ]);
});

test('a segment that takes many values is a variable, and its fixed neighbours are not', () => {
  const people = times(20_000, () => word());
  const keys = people.flatMap((name) => [`profile:${name} hash`, `profile:${name}:friends set`]);
  expect(infer([...keys, 'profile:count', 'config:theme', 'config:locale'])).toEqual({
    'profile:<name>': 20_000,
    'profile:<name>:friends': 20_000,
    'profile:count': 1,
    'config:theme': 1,
    'config:locale': 1,
  });
});

test('random tokens and codes make one pattern, whatever a few of them happen to look like', () => {
  const tokens = times(30_000, (index) => `sess:${digest(index).toString('base64url', 0, 24)}`);
  const codes = times(30_000, () => `code:${word('abcdefXYZ0123456789', 6)}`);
  expect(infer([...tokens, ...codes])).toEqual({ 'sess:<token>': 30_000, 'code:<name>': 30_000 });
});

test('thirty models of one application stay thirty patterns', () => {
  const models = times(30, () => word());
  expect(
    Object.keys(infer(models.flatMap((model) => times(400, (id) => `app:${model}:${id} hash`)))),
  ).toHaveLength(30);
});

test('tenants fold together, as do keys with two free segments', () => {
  const tenants = times(300, () => word()).flatMap((tenant) =>
    times(20, (id) => `tenant:${tenant}:invoice:${id}`),
  );
  expect(infer([...tenants, ...times(9000, () => `follows:${word()}:${word()}`)])).toEqual({
    'tenant:<name>:invoice:<id>': 6000,
    'follows:<name>:<name>': 9000,
  });
});

test('the few busy authors join the many quiet ones', () => {
  const posts = (authors: number, each: number) =>
    times(authors, () => word()).flatMap((author) => times(each, (id) => `author:${author}:post:${id}`));
  expect(infer([...posts(500, 1), ...posts(20, 50)])).toEqual({ 'author:<name>:post:<id>': 1500 });
});

test('keys without colons keep the beginning that they share', () => {
  const keys = times(7000, (index) => [`key${index}`, `avatar_${word()}`, `${word()} list`]);
  expect(infer([...keys, 'rare:1 hash'])).toEqual({
    'key<id>': 7000,
    'avatar_<name>': 7000,
    '<name>': 7000,
    'rare:<id>': 1,
  });
});

test('keys with no order in them still make few patterns', () => {
  const keys = times(30_000, () => times(random.integer(1, 30), () => word()).join(':'));
  expect(Object.keys(infer(keys)).length).toBeLessThan(20);
});
