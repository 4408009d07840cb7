import { mergeWithFootnotes } from './merge-footnotes';
import { joinSettled, type Passage } from './passage';

/** Merges two edits of a body: block by block, then by row, cell or item, and then word by word. */
export const mergeBody = (base: string, mine: string, theirs: string): Passage[] =>
  joinSettled(mergeWithFootnotes({ base, mine, theirs }));
