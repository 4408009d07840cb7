import { LONG_BODY } from '../../../common/parse-for-readers';
import { inWorker } from '../../in-worker';
import { Markup } from './markup';
import { sanitize } from './sanitize';

const sanitizeInWorker = inWorker<typeof sanitize>('#sanitize-worker', 'sanitize');

/** A stored body as readers get it. With `base`, as in a feed, its addresses become absolute. */
export async function safeBody(html: string, base?: string): Promise<Markup> {
  return new Markup(await (html.length > LONG_BODY ? sanitizeInWorker : sanitize)({ html, base }));
}
