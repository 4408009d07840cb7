import { markup } from './markup';

const icon = (path: string, kind = '') =>
  markup`<svg class="icon${kind && ` ${kind}`}" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

/** Arrows turn round on a right-to-left page. */
export const ICONS = {
  search: icon('M3 10.5a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0M16 16l5 5'),
  heart: icon('M12 20l-7.5-7.5a4.8 4.8 0 0 1 7.5-6a4.8 4.8 0 0 1 7.5 6z'),
  feed: icon('M5 19h.01M5 12a7 7 0 0 1 7 7M5 5a14 14 0 0 1 14 14'),
  back: icon('M19 12H5m6-6l-6 6l6 6', 'arrow'),
  forward: icon('M5 12h14m-6-6l6 6l-6 6', 'arrow'),
};
