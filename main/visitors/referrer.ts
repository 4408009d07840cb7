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

/** Hosts under which a site serves phones, or through which it sends its outgoing links. */
const DOORWAY = /^(?:(?:m|l|lm|mobile|web|amp|out|old|new|away|link|www\d)\.)+(?!com?\.\w\w$)(?=.+\.)/;

/** The site that a referring host belongs to: `m.facebook.com` and `l.facebook.com` are `facebook.com`. */
export const siteOfHost = (host: string) => host.replace(DOORWAY, '');
