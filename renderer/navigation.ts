import { create } from 'zustand';
import type { Kind } from '../common/article';
import type { ScreenName } from '../common/commands';

/** What a screen should open on, such as `{ id }` for an article or `{ code }` for a link. */
export type ScreenParams = Partial<Record<string, string>>;

export const useNavigation = create<{ screen: ScreenName; params: ScreenParams }>(() => ({
  screen: 'articles',
  params: {},
}));

export const navigate = (screen: ScreenName, params: ScreenParams = {}) =>
  useNavigation.setState({ screen, params });

export const openNewArticle = (kind: Kind) => navigate('articles', { id: crypto.randomUUID(), create: kind });

export const useScreenParams = () => useNavigation((state) => state.params);
