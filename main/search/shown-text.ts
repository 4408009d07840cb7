import { LONG_BODY } from '../articles/bounded-parse';
import { inWorker } from '../in-worker';
import { bodyText } from './body-text';

const bodyTextInWorker = inWorker<typeof bodyText>('#body-text-worker', 'bodyText');

/** What readers see of a body, as text. */
export const shownText = async (html: string) =>
  html.length > LONG_BODY ? bodyTextInWorker(html) : bodyText(html);
