import { expect, it } from 'vitest';
import { batchesBySize } from '../../common/batches';

const limits = { mostItems: 3, size: 10, sizeOf: (item) => item };

it('keeps a batch within its count and size, and gives a larger item a batch of its own', async () => {
  const found = [];
  for await (const batch of batchesBySize([1, 1, 1, 1, 9, 30, 2], limits)) found.push(batch);
  expect(found).toEqual([[1, 1, 1], [1, 9], [30], [2]]);
});

it('hands over what a stream gave before it failed', async () => {
  async function* failing() {
    yield* [1, 2];
    throw new Error('cut short');
  }
  const batches = batchesBySize(failing(), limits);
  expect((await batches.next()).value).toEqual([1, 2]);
  await expect(batches.next()).rejects.toThrow('cut short');
});
