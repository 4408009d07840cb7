import { diffArrays } from 'diff';

/** One side replaced the base's items from `from` up to `to` with `items`. */
interface Hunk {
  side: 'mine' | 'theirs';
  from: number;
  to: number;
  items: string[];
}

/** A stretch that both sides changed, each in its own way. */
export interface Clash {
  base: string[];
  mine: string[];
  theirs: string[];
}

interface Rules {
  same: (left: string, right: string) => boolean;
  /** Whether changes that only touch each other are independent. */
  neighboursMerge: boolean;
}

/** Diffing takes the square of this. A side that changed more counts as having replaced everything. */
const MOST_EDITS = 2000;

function hunksOf(
  side: Hunk['side'],
  base: string[],
  changed: string[],
  { same, neighboursMerge }: Rules,
): Hunk[] {
  const changes = diffArrays(base, changed, { comparator: same, maxEditLength: MOST_EDITS });
  if (!changes) return [{ side, from: 0, to: base.length, items: changed }];

  const hunks: Hunk[] = [];
  let position = 0;
  for (const { added, removed, value } of changes) {
    if (added || removed) {
      if (hunks.at(-1)?.to !== position) hunks.push({ side, from: position, to: position, items: [] });
      const hunk = hunks.at(-1) as Hunk;
      if (added) hunk.items = value;
      else hunk.to += value.length;
    }
    if (!added) position += value.length;
  }
  // Items that were edited one for one stay apart, so that a clash is no larger than it must be.
  return hunks.flatMap((hunk) =>
    neighboursMerge && hunk.items.length === hunk.to - hunk.from
      ? hunk.items.map((item, index) => ({
          side,
          from: hunk.from + index,
          to: hunk.from + index + 1,
          items: [item],
        }))
      : hunk,
  );
}

/** Lays two sides' changes over their base: runs of settled items, with the clashes between them. */
export function threeWay(
  base: string[],
  mine: string[],
  theirs: string[],
  rules: Rules,
): (string[] | Clash)[] {
  const hunks = [...hunksOf('mine', base, mine, rules), ...hunksOf('theirs', base, theirs, rules)];
  hunks.sort((left, right) => left.from - right.from || left.to - right.to);

  const groups: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks) {
    const last = groups.at(-1);
    const bothInsertHere = last?.from === hunk.to;
    if (
      last &&
      (hunk.from < last.to || (hunk.from === last.to && (bothInsertHere || !rules.neighboursMerge)))
    ) {
      last.to = Math.max(last.to, hunk.to);
      last.hunks.push(hunk);
    } else groups.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
  }

  let done = 0;
  const parts = groups.flatMap(({ from, to, hunks: group }) => {
    const [ours, others] = (['mine', 'theirs'] as const).map((side) => {
      const own = group.filter((hunk) => hunk.side === side);
      const changed = own.flatMap((hunk, index) => [
        ...base.slice(own[index - 1]?.to ?? from, hunk.from),
        ...hunk.items,
      ]);
      return own.length > 0 ? [...changed, ...base.slice(own.at(-1)?.to, to)] : undefined;
    });
    const agree =
      ours?.length === others?.length &&
      ours?.every((item, index) => rules.same(item, others?.[index] ?? ''));
    const untouched = base.slice(done, from);
    done = to;
    return [
      untouched,
      ours && others && !agree
        ? { base: base.slice(from, to), mine: ours, theirs: others }
        : (ours ?? others ?? []),
    ];
  });
  return [...parts, base.slice(done)];
}
