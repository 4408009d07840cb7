import { LRUCache } from 'lru-cache';
import { readImage } from '../articles/media';
import type { Database } from '../redis/database';
import { unlessSilent } from '../redis/silence';
import { answer, FOR_GOOD, type Answer } from './answer';
import { PATIENCE_MS } from './fresh-cache';
import { STYLE_SHEET } from './theme/layout';

const MOST_IMAGE_BYTES = 64_000_000;

/** Answers what is not a page: the style sheet and images. */
export function createFileAnswers(database: Database) {
  const styleSheet = answer('text/css; charset=utf-8', STYLE_SHEET.text, { cache: FOR_GOOD });
  // An image is named by its content, so it never goes stale.
  const images = new LRUCache<string, Answer>({
    maxSize: MOST_IMAGE_BYTES,
    sizeCalculation: ({ body }) => 1000 + body.length,
    ignoreFetchAbort: true,
    async fetchMethod(name) {
      const bytes = await unlessSilent(database, PATIENCE_MS.without, () => readImage(database, name));
      const format = name.slice(name.indexOf('.') + 1).replace('jpg', 'jpeg');
      return bytes && answer(`image/${format}`, bytes, { cache: FOR_GOOD });
    },
  });

  return (path: string): Answer | undefined | Promise<Answer | undefined> => {
    if (path === STYLE_SHEET.href) return styleSheet;
    return path.startsWith('/media/') ? images.fetch(path.slice('/media/'.length)) : undefined;
  };
}
