import { bodyText } from '../../common/body-text';
import { LONG_BODY } from '../../common/parse-for-readers';
import { inWorker } from '../in-worker';

const bodyTextInWorker = inWorker<typeof bodyText>('#body-text-worker', 'bodyText');

/** What readers see of a body, as text. */
export const shownText = async (html: string) =>
  html.length > LONG_BODY ? bodyTextInWorker(html) : bodyText(html);
