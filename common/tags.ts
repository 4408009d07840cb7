/** Most names are such, and need none of the work below. */
const TIDY_ASCII = /^[!-~]+(?: [!-~]+)*$/;

/** A tag's name as it is shown: as typed, less stray white space. */
export const tidyTag = (name: string) =>
  TIDY_ASCII.test(name) ? name : name.normalize('NFC').replace(/\s+/g, ' ').trim();

/** What two names share when they are the same tag. Punctuation counts: C, C# and C++ are three tags. */
export const foldTag = (name: string) =>
  (TIDY_ASCII.test(name) ? name : tidyTag(name.normalize('NFKC'))).toLowerCase();

/** Each tag once, under its first spelling. */
export function distinctTags(names: readonly string[]): string[] {
  const tags = new Map<string, string>();
  for (const name of names) if (!tags.has(foldTag(name))) tags.set(foldTag(name), tidyTag(name));
  tags.delete('');
  return [...tags.values()];
}

export function withoutTags(tags: readonly string[], unwanted: readonly string[]): string[] {
  const folded = new Set(unwanted.map(foldTag));
  return tags.filter((tag) => !folded.has(foldTag(tag)));
}

/** Browsers would resolve a tag of only dots as a step in the path, so its dots are escaped twice. */
export const tagHref = (name: string) =>
  `/tags/${/^\.\.?$/.test(name) ? name.replaceAll('.', '%252E') : encodeURIComponent(name.toWellFormed())}`;
