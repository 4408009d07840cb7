import { differences, isEmpty, trimmed, type Difference } from './align';
import { isWellNested } from './nesting';
import { isMarkup, isSpace, isUnspaced, isWord } from '../html-tokens';

const LONGEST_SHIFT = 12;

const shifted = ({ from, to, start, end }: Difference, by: number): Difference => ({
  from: from + by,
  to: to + by,
  start: start + by,
  end: end + by,
});

/**
 * Deleting `a</li><li>` and deleting `<li>a</li>` give the same text, and it is the second that people do. Of the places
 * between `floor` and `ceiling` that give the same text, this takes one with whole elements and the space before them.
 */
function bestPlace(
  before: string[],
  after: string[],
  found: Difference,
  floor: number,
  ceiling: number,
): Difference {
  const isInsertion = found.from === found.to;
  if (!isInsertion && found.start < found.end) return found;
  const places = [found];
  for (
    let at = found;
    at.from > floor && before[at.to - 1] === after[at.end - 1] && places.length < LONGEST_SHIFT;
  )
    places.push((at = shifted(at, -1)));
  for (
    let at = found;
    at.to < ceiling && before[at.from] === after[at.start] && places.length < 2 * LONGEST_SHIFT;
  )
    places.push((at = shifted(at, 1)));

  const tokensAt = ({ from, to, start, end }: Difference) =>
    isInsertion ? after.slice(start, end) : before.slice(from, to);
  const whole = places.filter((place) => isWellNested(tokensAt(place)));
  return whole.find((place) => isSpace(tokensAt(place)[0])) ?? whole[0] ?? found;
}

/** Where two lists of tokens differ. */
export function wordDifferences(before: string[], after: string[]): Difference[] {
  const found = differences(before, after, isSpace);
  for (const [index, difference] of found.entries())
    found[index] = bestPlace(
      before,
      after,
      difference,
      found[index - 1]?.to ?? 0,
      found[index + 1]?.from ?? before.length,
    );
  return found;
}

/** Parts the tags at either end of a replacement from the words between them. */
function partedFromTags(before: string[], after: string[], whole: Difference): Difference[] {
  const isText = (token: string) => !isMarkup(token) && !isSpace(token);
  const removed = before.slice(whole.from, whole.to);
  const added = after.slice(whole.start, whole.end);
  if (!removed.some(isText) || !added.some(isText)) return [whole];
  const from = whole.from + removed.findIndex(isText);
  const to = whole.from + removed.findLastIndex(isText) + 1;
  const start = whole.start + added.findIndex(isText);
  const end = whole.start + added.findLastIndex(isText) + 1;
  return [
    { from: whole.from, to: from, start: whole.start, end: start },
    { from, to, start, end },
    { from: to, to: whole.to, start: end, end: whole.end },
  ];
}

function wordForWord(before: string[], after: string[], whole: Difference): Difference[] {
  const removed = before.slice(whole.from, whole.to);
  const fits = (token: string, index: number) => {
    const other = after[whole.start + index];
    return token === other || (!isUnspaced(token) && isWord(token) && isWord(other));
  };
  if (removed.length !== whole.end - whole.start || !removed.every(fits)) return [whole];
  return removed.map((_, index) => ({
    from: whole.from + index,
    to: whole.from + index + 1,
    start: whole.start + index,
    end: whole.start + index + 1,
  }));
}

/** A difference as the separate changes that it is made of, so that a clash is no larger than it must be. */
export const separateChanges = (before: string[], after: string[], whole: Difference): Difference[] =>
  partedFromTags(before, after, whole)
    .flatMap((part) => wordForWord(before, after, part))
    .map((part) => trimmed(before, after, part))
    .filter((part) => !isEmpty(part));
