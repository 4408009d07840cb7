import type { Parsed } from '../formats/fields';
import { SECONDS } from '../windows';

/** A log whose times jump about is one log all the same. */
const IN_ORDER = 16;

/**
 * Watches a file's lines for the places where it goes back by more than an hour. That is where `cat access.log*`
 * joined an older log to a newer one, which will have grown by the next time.
 */
export function createSeamFinder() {
  let [previous, inOrder] = [0, 0];
  return (parsed: Parsed): boolean => {
    if (typeof parsed === 'string') return false;
    const back = parsed.time < previous - SECONDS.hour;
    const seam = back && inOrder >= IN_ORDER;
    previous = parsed.time;
    inOrder = back ? 0 : inOrder + 1;
    return seam;
  };
}
