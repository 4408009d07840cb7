import { inWorker } from '../../in-worker';
import { Markup } from './markup';
import { sanitize } from './sanitize';

/** A longer body could hold up other requests, so a thread takes those, one at a time. */
const LONG_BODY = 100_000;
const sanitizeInWorker = inWorker<typeof sanitize>('#sanitize-worker', 'sanitize');

/** A stored body as readers get it. With `base`, as in a feed, its addresses become absolute. */
export async function safeBody(html: string, base?: string): Promise<Markup> {
  return new Markup(await (html.length > LONG_BODY ? sanitizeInWorker : sanitize)({ html, base }));
}
