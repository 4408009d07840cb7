import type { Outputs } from '../api';

/** The site that a screen opens on: the one with the latest views, and of several such the blog. */
export const firstSite = (sites: Outputs['visits']['sites']) =>
  sites.toSorted(
    (left, right) =>
      (right.latest ?? '').localeCompare(left.latest ?? '') || Number(right.isBlog) - Number(left.isBlog),
  )[0];
