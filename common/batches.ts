/** Cuts a list into consecutive lists of at most `size` items. */
export function batches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

interface BatchLimits<Item> {
  mostItems?: number;
  /** Only a batch of one item is ever larger than this. */
  size: number;
  sizeOf: (item: Item) => number;
}

/** Cuts a list or a stream into batches of bounded size. If a stream fails, what it had given still comes first. */
export async function* batchesBySize<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { mostItems = Infinity, size, sizeOf }: BatchLimits<Item>,
): AsyncGenerator<Item[]> {
  const batch: Item[] = [];
  let batchSize = 0;
  try {
    for await (const item of items) {
      const itemSize = sizeOf(item);
      if (batch.length >= mostItems || (batch.length > 0 && batchSize + itemSize > size)) {
        batchSize = 0;
        yield batch.splice(0);
      }
      batch.push(item);
      batchSize += itemSize;
    }
  } finally {
    if (batch.length > 0) yield batch;
  }
}
