import { create } from 'zustand';
import type { Kind } from '../common/article';
import type { ScreenName } from '../common/commands';
import { finishTyping, mayDiscard, unsavedEdits } from './unsaved-edits';

/** What a screen should open on, such as `{ id }` for an article or `{ code }` for a link. */
export type ScreenParams = Partial<Record<string, string>>;

export const useNavigation = create<{ screen: ScreenName; params: ScreenParams }>(() => ({
  screen: 'articles',
  params: {},
}));

/** Goes to a screen, after asking if that would drop an edit. */
export function navigate(screen: ScreenName, params: ScreenParams = {}): void {
  finishTyping();
  const from = useNavigation.getState();
  const lost = unsavedEdits().filter(
    ({ param }) => screen !== from.screen || (param !== undefined && params[param] !== from.params[param]),
  );
  const go = () => useNavigation.setState({ screen, params });
  if (lost.length === 0) go();
  else void mayDiscard(lost).then((agreed) => agreed && go());
}

export const openNewArticle = (kind: Kind) => navigate('articles', { id: crypto.randomUUID(), create: kind });

export const useScreenParams = () => useNavigation((state) => state.params);
