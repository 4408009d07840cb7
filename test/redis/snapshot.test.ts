import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createSnapshot } from '../../main/redis/snapshot';

test('a slow load is not repeated for each caller, and keeps a change made while it ran', async () => {
  let loads = 0;
  const snapshot = createSnapshot(() => sleep(300, [`load ${++loads}`]));
  const first = snapshot.recent();
  snapshot.amend((value) => value.push('ours'));
  expect(await first).toEqual(['load 1', 'ours']);
  expect(await snapshot.recent()).toEqual(['load 1', 'ours']);
});

test('a load that started before a discard does not serve later callers', async () => {
  let loads = 0;
  const snapshot = createSnapshot(() => sleep(++loads === 1 ? 200 : 100, loads));
  const early = snapshot.recent();
  snapshot.discard();
  expect(await snapshot.recent()).toBe(2);
  await early;
  expect(await snapshot.recent()).toBe(2);
});
