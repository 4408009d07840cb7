import type { Side } from './passage';

/** One side replaced the base's items from `from` up to `to` with `items`. */
export interface Edit<T> {
  from: number;
  to: number;
  items: T[];
}

/** A stretch of the base, and what each side that changed it has there instead. */
export interface Stretch<T> {
  from: number;
  base: T[];
  mine?: T[];
  theirs?: T[];
}

interface Group<T> extends Record<Side, Edit<T>[]> {
  from: number;
  to: number;
}

function applied<T>(base: T[], { from, to }: Group<T>, edits: Edit<T>[]): T[] | undefined {
  if (edits.length === 0) return undefined;
  return edits
    .flatMap((edit, index) => base.slice(edits[index - 1]?.to ?? from, edit.from).concat(edit.items))
    .concat(base.slice(edits.at(-1)?.to, to));
}

/**
 * Lays two sides' edits over their base. Edits that overlap share a stretch, and so do insertions at one place. Edits
 * that only touch are independent, unless `interfere` says otherwise.
 */
export function threeWay<T>(
  base: T[],
  edits: Record<Side, Edit<T>[]>,
  interfere?: (first: Edit<T>, second: Edit<T>) => boolean,
): Stretch<T>[] {
  const sorted = (['theirs', 'mine'] as const)
    .flatMap((side) => edits[side].map((edit) => ({ side, edit })))
    .sort((left, right) => left.edit.from - right.edit.from || left.edit.to - right.edit.to);

  const groups: Group<T>[] = [];
  for (const { side, edit } of sorted) {
    let group = groups.at(-1);
    const rival = group?.[side === 'mine' ? 'theirs' : 'mine'].at(-1);
    const interferes = rival?.to === edit.from && interfere?.(rival, edit);
    if (!group || !(edit.from < group.to || edit.to === group.from || interferes))
      groups.push((group = { from: edit.from, to: edit.to, mine: [], theirs: [] }));
    group.to = Math.max(group.to, edit.to);
    group[side].push(edit);
  }

  const stretches: Stretch<T>[] = [];
  let done = 0;
  for (const group of groups) {
    stretches.push(
      { from: done, base: base.slice(done, group.from) },
      {
        from: group.from,
        base: base.slice(group.from, group.to),
        mine: applied(base, group, group.mine),
        theirs: applied(base, group, group.theirs),
      },
    );
    done = group.to;
  }
  return [...stretches, { from: done, base: base.slice(done) }];
}
