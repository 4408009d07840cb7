import type { Factor } from '../../../common/article-query';
import expectTypesSource from '../../redis/expect-types.lua?raw';
import type { Keys } from '../../redis/keys';
import { defineScript } from '../../redis/script';
import { indexKey, SHELVES } from '../shelves';
import countOnShelfSource from './count-on-shelf.lua?raw';

export const defineCountingScript = <Reply>(...sources: string[]) =>
  defineScript<Reply>([expectTypesSource, countOnShelfSource, ...sources]);

/** One index of every shelf. Published articles get nearly all counts, so their shelves come first. */
export const everyShelf = (keys: Keys, index: Factor) =>
  SHELVES.toSorted(
    (left, right) => Number(right.status === 'published') - Number(left.status === 'published'),
  ).map((shelf) => indexKey(keys, shelf, index));
