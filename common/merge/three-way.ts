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

type Likeness = (left: string, right: string) => boolean;

interface Rules {
  same: Likeness;
  /**
   * Whether one item is an edit of the other. Given for items that stand alone, as paragraphs do: changes that
   * only touch each other are then independent.
   */
  resembles?: Likeness;
}

/** Diffing takes the square of this. A side that changed more counts as having replaced everything. */
const MOST_EDITS = 2000;

/** Cuts a replacement down to where it differs. With `keepAlike`, each item that is alike is a hunk too. */
function narrow(base: string[], whole: Hunk, comparator: Likeness, keepAlike: boolean): Hunk[] {
  const changes = diffArrays(base.slice(whole.from, whole.to), whole.items, {
    comparator,
    maxEditLength: MOST_EDITS,
  });
  if (!changes) return [whole];

  const hunks: Hunk[] = [];
  let position = whole.from;
  let differing: Hunk | undefined;
  for (const { added, removed, value } of changes) {
    if (added || removed) {
      if (!differing) hunks.push((differing = { ...whole, from: position, to: position, items: [] }));
      if (added) differing.items = value;
      else differing.to = position += value.length;
      continue;
    }
    differing = undefined;
    for (const item of value) {
      if (keepAlike) hunks.push({ ...whole, from: position, to: position + 1, items: [item] });
      position++;
    }
  }
  return hunks;
}

function hunksOf(side: Hunk['side'], base: string[], items: string[], { same, resembles }: Rules): Hunk[] {
  const hunks = narrow(base, { side, from: 0, to: base.length, items }, same, false);
  // Each edited item is paired with its original, so that a clash is no larger than it must be.
  return resembles ? hunks.flatMap((hunk) => narrow(base, hunk, resembles, true)) : hunks;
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
    if (last && (hunk.from < last.to || (hunk.from === last.to && (bothInsertHere || !rules.resembles)))) {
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
