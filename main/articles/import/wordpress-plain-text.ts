import { htmlToText } from '../../../common/html-text';
import { refuse } from './item-faults';

/** WordPress itself keeps a comment to 65,525 characters. */
const LONGEST_FIELD = 100_000;
/** A parser opens each of these again in every later paragraph until it is closed, so their number would multiply. */
const FORMATTING_TAG = /(?<=<\/?)(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])/gi;

export function plainText(html: string): string {
  if (html.length > LONGEST_FIELD)
    refuse(`A title, excerpt, name or comment has more than ${LONGEST_FIELD.toLocaleString()} characters.`);
  return htmlToText(html.replace(FORMATTING_TAG, 'span'));
}

export const plainLine = (html: string) => plainText(html).replace(/\s+/g, ' ');
