import { htmlToText } from '../../../common/html-text';
import { refuse } from './item-faults';

/** WordPress itself keeps a comment to 65,525 characters. */
const LONGEST_FIELD = 100_000;

export function plainText(html: string): string {
  if (html.length > LONGEST_FIELD)
    refuse(`A title, excerpt, name or comment has more than ${LONGEST_FIELD.toLocaleString()} characters.`);
  return htmlToText(html);
}

export const plainLine = (html: string) => plainText(html).replace(/\s+/g, ' ');
