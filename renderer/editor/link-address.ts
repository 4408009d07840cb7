/**
 * What was typed as an address that a browser will follow, or `undefined` if it is only words. People leave out the
 * scheme, and a browser would take what remains for a path on the site.
 */
export function completedAddress(typed: string): string | undefined {
  if (/^[^\s/:@]+@[^\s/]+$/.test(typed)) return `mailto:${typed}`;
  if (/^[^\s/:.#?]+(\.[^\s/:.#?]+)+(:\d+)?([/?#]|$)/.test(typed)) return `https://${typed}`;
  // A title can have a colon too, but then a space follows.
  return /^([a-z][a-z\d+.-]*:\S|\.{0,2}\/|[#?]\S*$)/i.test(typed) ? typed : undefined;
}
