import {
  INDEX_NAMES,
  INDEXES,
  KINDS,
  STATUSES,
  type IndexName,
  type Kind,
  type Status,
} from '../../common/article';
import { foldTag } from '../../common/tags';
import type { Keys } from '../redis/keys';

/**
 * An article stands on one shelf, by its kind and status, and each shelf has the four indexes. The shelf of
 * published posts is the base keys, so other programs see no draft, and counts survive a move between shelves.
 */
export interface Shelf {
  kind: Kind;
  status: Status;
}

export const PUBLISHED_POSTS: Shelf = { kind: 'post', status: 'published' };

export const SHELVES: Shelf[] = STATUSES.flatMap((status) => KINDS.map((kind) => ({ kind, status })));

const isBase = ({ kind, status }: Shelf) => kind === 'post' && status === 'published';

export const indexKey = (keys: Keys, shelf: Shelf, index: IndexName) =>
  isBase(shelf)
    ? keys.articleIndex(INDEXES[index])
    : keys.articleShelf(`${shelf.status}_${shelf.kind}s`, INDEXES[index]);

/** Date first, then the three counts. */
export const indexKeys = (keys: Keys, shelf: Shelf) =>
  INDEX_NAMES.map((index) => indexKey(keys, shelf, index));

/** Only a base set follows another program's spelling, which is forgotten once that set is empty. */
export const tagKey = (keys: Keys, shelf: Shelf, spelling: string) =>
  isBase(shelf) ? keys.articleTag(spelling) : keys.articleShelvedTag(foldTag(spelling));
