import { diffIndices } from 'node-diff3';

/** Items `from` to `to` of the old list give way to items `start` to `end` of the new one. */
export interface Difference {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** Aligning takes more than linear time, so a longer stretch of changes counts as one difference. */
const MAX_ALIGNED = 4000;

/** Words with the space before them. Scripts that use no spaces go by the character. */
export const splitWords = (text: string): string[] => text.match(/\s*[^\s<\u3000-\u9fff]+|[^]/gu) ?? [];

export function differences(before: string[], after: string[]): Difference[] {
  let [same, to, end] = [0, before.length, after.length];
  while (same < to && same < end && before[same] === after[same]) same++;
  while (to > same && end > same && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  if (Math.max(to, end) - same > MAX_ALIGNED) return [{ from: same, to, start: same, end }];
  return diffIndices(before.slice(same, to), after.slice(same, end)).map(({ buffer1, buffer2 }) => ({
    from: same + buffer1[0],
    to: same + buffer1[0] + buffer1[1],
    start: same + buffer2[0],
    end: same + buffer2[0] + buffer2[1],
  }));
}

/** The same differences, counted in the items' sizes and not in items. */
export function measured(found: Difference[], before: number[], after: number[]): Difference[] {
  const offsets = (sizes: number[]) => {
    let total = 0;
    const ends = sizes.map((size) => (total += size));
    return (index: number) => ends[index - 1] ?? 0;
  };
  const [old, fresh] = [offsets(before), offsets(after)];
  return found.map(({ from, to, start, end }) => ({
    from: old(from),
    to: old(to),
    start: fresh(start),
    end: fresh(end),
  }));
}
