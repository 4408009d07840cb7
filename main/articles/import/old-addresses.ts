// The redirects that importers hand over for an old site's lists.
import { canonicalPath, slugify } from '../../../common/slug';
import { foldTag, tagHref, tidyTag } from '../../../common/tags';
import type { SourceEntry } from './source';

/** Nothing if the two are the same address, in any letter case. */
const redirect = (from: string, to: string): SourceEntry[] =>
  foldTag(canonicalPath(from)) === foldTag(canonicalPath(to)) ? [] : [{ redirect: { from, to } }];

export const tagRedirect = (from: string, name: string) =>
  tidyTag(name) ? redirect(from, tagHref(tidyTag(name))) : [];

export const authorRedirect = (from: string, name: string) =>
  slugify(name) ? redirect(from, `/author/${encodeURIComponent(slugify(name))}`) : [];

/** For a site that lay in a folder of its host. Its feed and its further pages follow from this. */
export const homeRedirect = (base: string) => redirect(base, '/');
