import { remembered } from './remembered';

/** The referrer of a visit that names none. No host can have this name. */
export const DIRECT = 'Direct';

/** A scheme and the longest name that DNS allows. */
const ORIGIN = /^[a-z][\w+.-]{0,30}:\/\/[^/?#]{1,260}/i;

const hostOf = remembered(1_000_000, (origin) => {
  const host = URL.canParse(origin) ? new URL(origin).hostname.toLowerCase() : '';
  return host.replace(/^www\./, '') || DIRECT;
});

/** The host in a `Referer`, without `www.`. Its path may be private, and is never kept. */
export function referrerHost(referrer = ''): string {
  const origin = ORIGIN.exec(referrer)?.[0];
  return origin ? hostOf(origin) : DIRECT;
}
