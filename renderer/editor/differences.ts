import { diffArrays } from 'diff';

/** Items `from` to `to` of the old list give way to items `start` to `end` of the new one. */
interface Difference {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** Aligning takes time with the square of the changes, so more than these count as one difference. */
const MAX_CHANGES = 1000;

/** Words with the space before them. Scripts that use no spaces go by the character. */
export const splitWords = (text: string): string[] => text.match(/\s?[^\s<\u3000-\u9fff]+|[^]/gu) ?? [];

export function differences(before: string[], after: string[]): Difference[] {
  let [same, to, end] = [0, before.length, after.length];
  while (same < to && same < end && before[same] === after[same]) same++;
  while (to > same && end > same && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  const runs = diffArrays(before.slice(same, to), after.slice(same, end), { maxEditLength: MAX_CHANGES });
  if (!runs) return [{ from: same, to, start: same, end }];

  const found: Difference[] = [];
  let [from, start] = [same, same];
  for (const { added, removed, count } of runs) {
    const run = { from, to: added ? from : from + count, start, end: removed ? start : start + count };
    [from, start] = [run.to, run.end];
    if (!added && !removed) continue;
    const last = found.at(-1);
    if (last?.to === run.from && last.end === run.start) [last.to, last.end] = [run.to, run.end];
    else found.push(run);
  }
  return found;
}

export interface Token {
  key: string;
  size: number;
}

/** Differences as positions, where each token takes up its size. */
export function sizedDifferences(before: Token[], after: Token[]): Difference[] {
  const keys = (tokens: Token[]) => tokens.map(({ key }) => key);
  const positions = (tokens: Token[]) => {
    let total = 0;
    const ends = tokens.map(({ size }) => (total += size));
    return (index: number) => ends[index - 1] ?? 0;
  };
  const [old, fresh] = [positions(before), positions(after)];
  return differences(keys(before), keys(after)).map(({ from, to, start, end }) => ({
    from: old(from),
    to: old(to),
    start: fresh(start),
    end: fresh(end),
  }));
}
