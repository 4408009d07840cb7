import { diffArrays } from 'diff';

/** Items `from` to `to` of the old list give way to items `start` to `end` of the new one. */
export interface Difference {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** The index of an item in the old list, and in the new one. */
export type Match = [number, number];

/**
 * Aligning takes time with the square of the changes, and at worst with their number times the length. This many keep
 * it in proportion to the length.
 */
const mostChanges = (length: number) => Math.ceil(Math.min(10 * Math.sqrt(length), 50_000_000 / length));

/** The longest run of matches, or none if the lists differ in too many places. */
export function matchBy<T>(before: T[], after: T[], comparator?: (left: T, right: T) => boolean): Match[] {
  if (before.length === 0 || after.length === 0) return [];
  const runs = diffArrays(before, after, {
    comparator,
    maxEditLength: mostChanges(before.length + after.length),
  });
  const matches: Match[] = [];
  let from = 0;
  let start = 0;
  for (const { added, removed, count } of runs ?? []) {
    if (added) start += count;
    else if (removed) from += count;
    else for (let step = 0; step < count; step++) matches.push([from++, start++]);
  }
  return matches;
}

/** Narrows a difference by what is the same at its two ends. */
export function trimmed(before: string[], after: string[], { from, to, start, end }: Difference): Difference {
  for (; from < to && start < end && before[from] === after[start]; from++) start++;
  for (; from < to && start < end && before[to - 1] === after[end - 1]; to--) end--;
  return { from, to, start, end };
}

export const isEmpty = ({ from, to, start, end }: Difference) => from === to && start === end;

/** What lies before, between and after the matches, also where that is nothing. */
export function around(matches: Match[], whole: Difference): Difference[] {
  const ends: Match[] = [...matches, [whole.to, whole.end]];
  return ends.map(([to, end], index) => {
    const previous = matches[index - 1];
    return {
      from: previous ? previous[0] + 1 : whole.from,
      to,
      start: previous ? previous[1] + 1 : whole.start,
      end,
    };
  });
}

/** Where two lists differ. Items that `isFiller` accepts, such as spaces, are no evidence that the lists are in step. */
export function differences(
  before: string[],
  after: string[],
  isFiller?: (item: string) => boolean,
): Difference[] {
  const whole = trimmed(before, after, { from: 0, to: before.length, start: 0, end: after.length });
  // What only one list has cannot match. Leaving it out makes even a replacement throughout quick.
  function candidates(list: string[], from: number, to: number, others: string[]) {
    const known = new Set(others);
    return list
      .slice(from, to)
      .flatMap((item, index) => (known.has(item) && !isFiller?.(item) ? from + index : []));
  }
  const old = candidates(before, whole.from, whole.to, after.slice(whole.start, whole.end));
  const fresh = candidates(after, whole.start, whole.end, before.slice(whole.from, whole.to));
  const matches = matchBy(
    old.map((index) => before[index]),
    fresh.map((index) => after[index]),
  ).map(([left, right]) => [old[left], fresh[right]] as Match);
  return around(matches, whole)
    .map((difference) => trimmed(before, after, difference))
    .filter((difference) => !isEmpty(difference));
}
