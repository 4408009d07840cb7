export interface Random {
  /** Uniform in [0, 1). */
  next: () => number;
  /** Uniform from `least` to `most`, both included. */
  integer: (least: number, most: number) => number;
  pick: <Item>(items: readonly Item[]) => Item;
  /** A picker that returns the item of rank k with a likelihood of 1/k, as tags and pages are chosen. */
  zipf: <Item>(items: readonly Item[]) => () => Item;
}

/** Repeatable randomness for the sample site, tests and benchmarks. Not for secrets. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  // A Weyl sequence through MurmurHash3's finaliser.
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const integer = (least: number, most: number) => least + Math.floor(next() * (most - least + 1));

  return {
    next,
    integer,
    pick: <Item>(items: readonly Item[]) => items[integer(0, items.length - 1)] as Item,
    zipf<Item>(items: readonly Item[]) {
      let total = 0;
      const cumulative = items.map((_, rank) => (total += 1 / (rank + 1)));
      return () => {
        const target = next() * total;
        let low = 0;
        let high = items.length - 1;
        while (low < high) {
          const middle = (low + high) >> 1;
          if ((cumulative[middle] ?? total) < target) low = middle + 1;
          else high = middle;
        }
        return items[low] as Item;
      };
    },
  };
}
